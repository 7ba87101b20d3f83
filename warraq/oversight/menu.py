"""The links at the top of every page."""

from typing import Any

from django.http import HttpRequest
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from collection.core.access import QC, STAFF, Role

_COORDINATOR = (Role.COORDINATOR,)
_LINKS = [  # for these roles, and for managers
    ("campaigns", _("Campaigns"), _COORDINATOR),
    ("scribes", _("Scribes"), _COORDINATOR),
    ("kits", _("Kits"), _COORDINATOR),
    ("uploads", _("Uploads"), _COORDINATOR),
    ("triage_queue", _("Triage"), _COORDINATOR),
    ("captures", _("Pages"), STAFF),
    ("review", _("Review"), (Role.REVIEWER,)),
    ("verify", _("Verify"), QC),
    ("gallery", _("Galleries"), QC),
    ("pay", _("Pay"), _COORDINATOR),
    ("releases", _("Releases"), ()),
    ("sites", _("Sites"), _COORDINATOR),
    ("accounts", _("Accounts"), ()),
    ("jobs", _("Jobs"), _COORDINATOR),
    ("audit", _("Audit trail"), ()),
]
_ELSEWHERE = {"triage_queue": {"triage"}, "pay": {"ledger", "pay-runs", "spreadsheets"}}  # parts of its other paths


def menu(request: HttpRequest) -> dict[str, Any]:
    role = getattr(getattr(request, "user", None), "role", None)
    parts = request.path.split("/")
    path = next((reverse(name) for name, own in _ELSEWHERE.items() if own.intersection(parts)), request.path)
    links = [(reverse(name), label) for name, label, roles in _LINKS if role in (Role.MANAGER, *roles)]
    return {"menu": [(url, label, path.startswith(url)) for url, label in links]}
