"""Making and changing sites, staff accounts and API tokens."""

import hashlib
import re
import secrets
from decimal import Decimal
from typing import Any

from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _

from collection.core.access import Role, require
from collection.core.audit import record
from collection.core.errors import Refused
from collection.core.models import ApiToken, Site, User, new_invitation
from collection.core.money import mills_of

SUBJECT_ID = re.compile(r"S\d{4,}", re.IGNORECASE)


@transaction.atomic
def create_site(user: User, *, name: str) -> Site:
    require(user)
    site = Site(name=name)
    site.full_clean()
    site.save()
    record(user, "site.created", site)
    return site


@transaction.atomic
def set_rate(user: User, site: Site, *, page_rate: Decimal, currency: str) -> Site:
    require(user)
    if page_rate < 0:
        raise Refused(_("Give an amount above zero."), "page_rate")
    site = Site.objects.all().locked_for(user, site)
    site.page_mills, site.currency = mills_of(page_rate, currency.upper(), "page_rate"), currency.upper()
    site.save()
    record(user, "site.rate_set", site, mills=site.page_mills, currency=site.currency)
    return site


@transaction.atomic
def renew_invitation(user: User, site: Site) -> Site:
    """The old link stops working."""
    require(user, Role.COORDINATOR)
    site = Site.objects.all().locked_for(user, site)
    site.invitation = new_invitation()
    site.save()
    record(user, "site.invitation_renewed", site)
    return site


def needs_first_account() -> bool:
    return not User.objects.exists()


def setup_key() -> str:
    """Shows that a visitor can read the server's output, and so may make the first account from afar."""
    return salted_hmac("setup", "first account", algorithm="sha256").hexdigest()[:24]


def create_manager(*, username: str, password: str) -> User:
    """For whoever runs the server: the first account, or a way back in."""
    return _create(None, User(username=username, role=Role.MANAGER), password)


def create_account(
    user: User, *, username: str, password: str, role: str, site: Site | None = None, email: str = ""
) -> User:
    require(user)
    return _create(user, User(username=username, role=role, site=site, email=email), password)


def update_account(
    user: User, account: User, *, password: str = "", drop_second_factor: bool = False, **changes: Any
) -> User:
    """`changes` may hold `role`, `site`, `email` and `is_active`."""
    require(user)
    changes |= {"second_factor": ""} if drop_second_factor else {}
    hashed = hashed_password(password) if password else None
    with transaction.atomic():
        account = User.objects.visible_to(user).locked(account.pk)
        changes = {name: value for name, value in changes.items() if getattr(account, name) != value}
        if account == user and changes.keys() & {"role", "is_active"}:
            raise Refused(_("You cannot change your own role or shut your own account. Ask another manager."))
        if account.role == Role.SCRIBE and changes.keys() & {"role", "site", "email"}:
            raise Refused(_("A scribe's account keeps its role and site."))
        was_scribe = account.role == Role.SCRIBE
        for name, value in changes.items():
            setattr(account, name, value)
        if not was_scribe:
            _check_staff(account)
        account.save()
        record(user, "user.changed", account, role=account.role, site=account.site_id, active=account.is_active)
        if hashed:
            replace_password(user, account, hashed)
    return account


def hashed_password(password: str) -> str:
    """Hashing is slow on purpose, so it is done before a transaction starts."""
    try:
        validate_password(password)
    except ValidationError as error:
        raise Refused(" ".join(error.messages), "password") from error
    account = User()
    account.set_password(password)
    return account.password


@transaction.atomic
def replace_password(user: User, account: User, hashed: str) -> None:
    """Whoever knew the old password loses the tokens that it got them."""
    account.password = hashed
    account.save(update_fields=["password"])
    account.tokens.all().delete()
    record(user, "user.password_changed", account)


@transaction.atomic
def issue_token(user: User) -> str:
    secret = secrets.token_urlsafe(32)
    record(user, "token.issued", ApiToken.objects.create(user=user, digest=token_digest(secret)))
    return secret


@transaction.atomic
def revoke_token(user: User, token: ApiToken) -> None:
    record(user, "token.revoked", token)
    user.tokens.filter(pk=token.pk).delete()


def token_digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()


def record_sign_in(user: User, **_: Any) -> None:
    record(user, "user.signed_in", user)


def _create(user: User | None, account: User, password: str) -> User:
    account.password = hashed_password(password)
    with transaction.atomic():
        _check_staff(account)
        account.save()
        record(user, "user.created", account, role=account.role, site=account.site_id)
    return account


def _check_staff(account: User) -> None:
    if account.role == Role.SCRIBE:
        raise Refused(_("A scribe gets an account by registering."), "role")
    if account.role == Role.MANAGER and account.site:
        raise Refused(_("A manager works across all sites. Leave the site empty."), "site")
    account.full_clean()
    if SUBJECT_ID.fullmatch(account.username):
        raise Refused(_("Names of this form are kept for scribes' subject ids."), "username")
