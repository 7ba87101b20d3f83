import secrets
from typing import Any

from django.contrib.auth.hashers import make_password
from django.db import transaction
from django.http import Http404
from django.shortcuts import get_object_or_404
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from collection.campaigns.models import UNRELEASED
from collection.core.access import Role, require
from collection.core.accounts import hashed_password, replace_password
from collection.core.audit import move, record
from collection.core.errors import Refused
from collection.core.models import AuditEvent, Site, User
from collection.core.signing_in import count_try
from collection.scribes.duplicates import flag_duplicates
from collection.scribes.models import Exposure, Identity, Scribe, ScribeState

MOST_JOINING = 200  # at one site in a quarter of an hour: a lecture hall
_SHUT_OUT = (ScribeState.REMOVED, ScribeState.ERASED)


def inviting_site(invitation: str) -> Site:
    if not invitation.isprintable():
        raise Http404
    return get_object_or_404(Site, invitation=invitation)


def join(*, invitation: str, password: str, **details: Any) -> Scribe:
    """A scribe registers by a site's link."""
    site = inviting_site(invitation)
    count_try("join", str(site.pk), MOST_JOINING)
    return _register(None, Scribe(site=site), password, details)


def register(user: User, *, site: Site, exposure: str = Exposure.EXPOSED, password: str = "", **details: Any) -> Scribe:
    """A coordinator registers a scribe. Without a password the scribe cannot sign in, and gets their kits on paper."""
    require(user, Role.COORDINATOR)
    site = get_object_or_404(Site.objects.visible_to(user), pk=site.pk)
    return _register(user, Scribe(site=site, exposure=exposure), password, details)


def update(user: User, scribe: Scribe, *, exposure: str = "", password: str = "", **details: Any) -> Scribe:
    require(user, Role.COORDINATOR)
    hashed = hashed_password(password) if password else None
    with transaction.atomic():
        scribe = unerased(user, scribe)
        if exposure and exposure != scribe.exposure:
            if scribe.assignments.exclude(kind__in=UNRELEASED).exists():
                raise Refused(_("Exposure is fixed once a scribe has had a kit."), "exposure")
            scribe.exposure = exposure
            scribe.save()
        renamed = any(
            details.get(name, own) != own
            for name in ("name", "contact")
            if (own := getattr(scribe.identity, name)) is not None
        )
        for name, value in details.items():
            setattr(scribe.identity, name, value)
        scribe.identity.full_clean()
        scribe.identity.save()
        if renamed:
            flag_duplicates(scribe.identity)
        record(user, "scribe.changed", scribe, exposure=scribe.exposure)
        if hashed and scribe.account:
            replace_password(user, scribe.account, hashed)
    return scribe


@transaction.atomic
def screen(user: User, scribe: Scribe, *, screening: str) -> Scribe:
    """For a sample that a coordinator has judged on paper. A reviewer's decision on a scanned one does the same."""
    require(user, Role.COORDINATOR)
    return set_screening(user, unerased(user, scribe), screening)


def set_screening(user: User, scribe: Scribe, screening: str) -> Scribe:
    scribe.screening = screening
    scribe.save(update_fields=["screening"])
    record(user, "scribe.screened", scribe, screening=screening)
    return scribe


@transaction.atomic
def suspend(user: User, scribe: Scribe, *, reason: str) -> Scribe:
    """They get no new kit, and may still hand in those that they hold."""
    require(user, Role.COORDINATOR)
    return change_standing(user, Scribe.objects.all().locked_for(user, scribe), "suspended", reason)


@transaction.atomic
def reinstate(user: User, scribe: Scribe) -> Scribe:
    require(user, Role.COORDINATOR)
    scribe = Scribe.objects.all().locked_for(user, scribe)
    if scribe.state == ScribeState.REMOVED:
        require(user)
    return change_standing(user, scribe, "reinstated")


def change_standing(user: User | None, scribe: Scribe, event: str, reason: str = "") -> Scribe:
    """The caller holds the lock. The reason is kept with the personal details, and so goes when they do."""
    move(user, scribe, event)
    User.objects.filter(pk=scribe.account_id or 0).update(is_active=scribe.state not in _SHUT_OUT)
    if reason:
        logged = AuditEvent.objects.filter(subject_type="scribe", subject_id=scribe.pk).latest("pk")
        scribe.identity.remarks[str(logged.pk)] = reason
        scribe.identity.save()
    return scribe


@transaction.atomic
def clear_duplicates(user: User, scribe: Scribe) -> Scribe:
    """Only someone who can see both people can say that they differ."""
    require(user, Role.COORDINATOR)
    scribe = Scribe.objects.all().locked_for(user, scribe)
    if not scribe.duplicates.filter(other__in=Scribe.objects.visible_to(user)).delete()[0]:
        raise Refused(_("Only a manager can compare people at different sites."))
    record(user, "scribe.told_apart", scribe)
    return scribe


def unerased(user: User, scribe: Scribe) -> Scribe:
    """The scribe, locked."""
    scribe = Scribe.objects.all().locked_for(user, scribe)
    if scribe.state in (ScribeState.ERASING, ScribeState.ERASED):
        raise Refused(_("This scribe has asked for their data to be erased."))
    return scribe


def _register(user: User | None, scribe: Scribe, password: str, details: dict[str, Any]) -> Scribe:
    hashed = hashed_password(password) if password else make_password(None)
    with transaction.atomic():
        # The id comes from the row's key, which neither database ever gives out twice.
        scribe.subject_id = secrets.token_hex(16)
        scribe.save()
        scribe.subject_id = f"S{scribe.pk:04d}"
        scribe.account = User.objects.create(
            username=scribe.subject_id, password=hashed, role=Role.SCRIBE, site=scribe.site
        )
        scribe.full_clean()
        scribe.save()
        identity = Identity(scribe=scribe, language=get_language() or "", **details)
        identity.full_clean()
        identity.save()
        flag_duplicates(identity)
        record(user or scribe.account, "scribe.registered", scribe, site=scribe.site_id)
    return scribe
