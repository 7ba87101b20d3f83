import secrets
from typing import Any

from django.contrib.auth.hashers import make_password
from django.db import transaction
from django.http import Http404
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from collection.core.access import Role, require
from collection.core.accounts import hashed_password, replace_password
from collection.core.audit import record
from collection.core.errors import Refused
from collection.core.models import Site, User
from collection.scribes.models import Exposure, Identity, Scribe


def inviting_site(invitation: str) -> Site:
    if not invitation.isprintable():
        raise Http404
    return get_object_or_404(Site, invitation=invitation)


def join(*, invitation: str, password: str, **details: str) -> Scribe:
    """A scribe registers by a site's link."""
    return _register(None, Scribe(site=inviting_site(invitation)), password, details)


def register(user: User, *, site: Site, exposure: str = Exposure.EXPOSED, password: str = "", **details: str) -> Scribe:
    """A coordinator registers a scribe. Without a password the scribe cannot sign in, and gets their kits on paper."""
    require(user, Role.COORDINATOR)
    site = get_object_or_404(Site.objects.visible_to(user), pk=site.pk)
    return _register(user, Scribe(site=site, exposure=exposure), password, details)


def update(user: User, scribe: Scribe, *, exposure: str = "", password: str = "", **details: Any) -> Scribe:
    require(user, Role.COORDINATOR)
    hashed = hashed_password(password) if password else None
    with transaction.atomic():
        scribe = Scribe.objects.all().locked_for(user, scribe)
        if exposure and exposure != scribe.exposure:
            if Scribe.objects.filter(pk=scribe.pk, kits__isnull=False).exists():
                raise Refused(_("Exposure is fixed once a scribe has had a kit."), "exposure")
            scribe.exposure = exposure
            scribe.save()
        for name, value in details.items():
            setattr(scribe.identity, name, value)
        scribe.identity.full_clean()
        scribe.identity.save()
        record(user, "scribe.changed", scribe, exposure=scribe.exposure)
        if hashed and scribe.account:
            replace_password(user, scribe.account, hashed)
    return scribe


def _register(user: User | None, scribe: Scribe, password: str, details: dict[str, str]) -> Scribe:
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
        identity = Identity(scribe=scribe, **details)
        identity.full_clean()
        identity.save()
        record(user or scribe.account, "scribe.registered", scribe, site=scribe.site_id)
    return scribe
