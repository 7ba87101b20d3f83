"""Each role's home page: what waits for them, and the way to it."""

from typing import Any

from django.db.models import Count
from django.http.response import HttpResponseBase
from django.shortcuts import render
from django.urls import reverse
from django.utils.translation import gettext as _

from annotation.releases.models import Release
from collection.campaigns.models import Campaign, Document
from collection.core.access import Role
from collection.core.models import Job, JobState, Site, User
from collection.core.pages import Request
from collection.intake.models import Capture, CaptureState, Upload
from collection.kits.models import Assignment, AssignmentState, Kit
from collection.scribes.models import Scribe

SHOWN = 8  # pages in a short list


def home(request: Request) -> HttpResponseBase:
    user = request.user
    if user.role == Role.SCRIBE:
        return render(request, "home/scribe.html", _for_scribe(user))
    if user.coordinates:
        return render(request, f"home/{user.role}.html", _for_organiser(user))
    state = CaptureState.READY if user.reviews else CaptureState.ACCEPTED
    pages = Capture.objects.visible_to(user).filter(state=state)
    context = {"count": pages.count(), "pages": pages.named().order_by("id" if user.reviews else "-id")[:SHOWN]}
    return render(request, f"home/{user.role}.html", context)


def workflow(request: Request) -> HttpResponseBase:
    return render(request, "home/workflow.html")


def _for_scribe(user: User) -> dict[str, Any]:
    rewrites = Assignment.objects.visible_to(user).filter(state=AssignmentState.REWRITE)
    return {
        "kits": Kit.objects.visible_to(user).with_progress().select_related("campaign"),
        "rewrites": rewrites.select_related("prompt_page__document__campaign"),
    }


def _for_organiser(user: User) -> dict[str, Any]:
    def count(model: Any, state: str) -> int:
        return int(model.objects.visible_to(user).filter(state=state).count())

    waiting = [
        (count(Capture, CaptureState.UNMATCHED), _("Pages to attach or discard"), "captures", "state=unmatched"),
        (count(Capture, CaptureState.READY), _("Pages to review"), "captures", "state=ready"),
        (Kit.objects.all().visible_to(user).overdue().count(), _("Overdue kits"), "kits", "only=overdue"),
        (count(Job, JobState.FAILED), _("Failed jobs"), "jobs", "state=failed"),
    ]
    redo = Assignment.objects.visible_to(user).filter(state__in=[AssignmentState.RESCAN, AssignmentState.REWRITE])
    return {
        "waiting": [(number, label, f"{reverse(name)}?{query}") for number, label, name, query in waiting],
        "progress": _progress(user),
        "redo": redo.prefetch_related("scribe", "prompt_page__document__campaign")[:SHOWN],
        "steps": _first_steps(user) if user.manages else [],
    }


def _progress(user: User) -> list[dict[str, Any]]:
    rows = Assignment.objects.visible_to(user).exclude(state=AssignmentState.CANCELLED).order_by()
    counts: dict[int, dict[str, int]] = {}
    for campaign, state, number in rows.values_list("kit__campaign", "state").annotate(Count("pk")):
        counts.setdefault(campaign, {})[state] = number
    return [
        {"campaign": campaign, "total": sum(counts.get(campaign.pk, {}).values()), **counts.get(campaign.pk, {})}
        for campaign in Campaign.objects.visible_to(user)
    ]


def _first_steps(user: User) -> list[tuple[str, str, bool]]:
    """The way to a first release, until there is one."""
    if Release.objects.visible_to(user).exists():
        return []
    campaign = Campaign.objects.visible_to(user).first()
    steps: list[tuple[str, str, Any]] = [
        (_("Make a site"), reverse("new_site"), Site.objects),
        (_("Make a campaign"), reverse("new_campaign"), Campaign.objects),
        (
            _("Add a text"),
            reverse("new_document", args=[campaign.pk]) if campaign else reverse("campaigns"),
            Document.objects,
        ),
        (_("Register a scribe"), reverse("new_scribe"), Scribe.objects),
        (_("Assign a kit"), reverse("new_kit"), Kit.objects),
        (_("Upload scans"), reverse("uploads"), Upload.objects),
        (_("Accept a page"), reverse("review"), Capture.objects.filter(state=CaptureState.ACCEPTED)),
        (_("Make a release"), reverse("releases"), Release.objects),
    ]
    return [(label, url, rows.visible_to(user).exists()) for label, url, rows in steps]
