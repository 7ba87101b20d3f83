"""Each role's home page, a campaign's dashboard, and the scribes' guidelines."""

from collections import Counter, defaultdict
from typing import Any

from django.http.response import HttpResponseBase
from django.shortcuts import render
from django.utils.translation import get_language_bidi
from django.utils.translation import gettext as _

from annotation.review import queues
from collection.campaigns.models import Campaign
from collection.core.access import Role
from collection.core.models import Site, User
from collection.core.pages import Request, find, for_roles
from collection.kits.models import Assignment, AssignmentState, Implement, Kit, Paper, Speed
from collection.kits.totals import totals
from collection.scribes import consent
from collection.scribes.models import Scribe
from warraq.oversight.attention import attention, checklist, first_steps, unfinished
from warraq.oversight.history import earnings_of
from warraq.oversight.progress import progress_of, stage_chart

SHOWN = 8  # pages in a short list


def home(request: Request) -> HttpResponseBase:
    user = request.user
    if user.role == Role.SCRIBE:
        return render(request, "home/scribe.html", _for_scribe(user))
    if user.coordinates:
        context = {"attention": attention(user), "progress": _totals(user), "steps": first_steps(user)}
        return render(request, f"home/{user.role}.html", context | {"redo": _sent_back(user)[:SHOWN]})
    pages = queues.to_review(user) if user.reviews else queues.to_verify(user)
    context = {"count": pages.count(), "pages": pages.named()[:SHOWN], "attention": unfinished(user)}
    return render(request, f"home/{user.role}.html", context)


def workflow(request: Request) -> HttpResponseBase:
    return render(request, "home/workflow.html")


@for_roles(Role.COORDINATOR)
def dashboard(request: Request, pk: int) -> HttpResponseBase:
    user, campaign = request.user, find(request, Campaign, pk=pk)
    sites = Site.objects.visible_to(user)
    site = next((site for site in sites if str(site.pk) == request.GET.get("site")), None)
    progress = progress_of(user, campaign, site)
    context = {
        "campaign": campaign,
        "sites": sites,
        "site": site,
        "progress": progress,
        "chart": progress.days and stage_chart(progress, campaign.deadline),
        "checklist": checklist(user, campaign),
        "attention": attention(user),
    }
    return render(request, "campaigns/dashboard.html", context)


def guidelines(request: Request) -> HttpResponseBase:
    rules = {
        "lines": _("If the prompt has numbered lines, start a new line where it does."),
        "numbers": _("Do not copy the line numbers."),
        "mistakes": _("Cross a mistake out, and write the word again after it."),
        "spacing": _("Leave your usual room between lines."),
        "codes": _("Keep clear of the printed codes."),
        "name": _("Do not write your name, unless the sheet asks for it."),
    }
    conditions = {
        Implement.PEN: _("Blue or black. No felt tip."),
        Implement.PENCIL: _("An ordinary sharp one. Do not rub anything out."),
        Paper.UNLINED: _("Put no ruled sheet under it."),
        Paper.LINED: _("Write on the printed lines."),
        Speed.NORMAL: _("As you write every day."),
        Speed.FAST: _("As if taking notes from someone who will not wait."),
        Speed.CAREFUL: _("As on an official form."),
    }
    context = {
        "script": "arabic" if get_language_bidi() else "latin",
        "rules": rules.items(),
        "conditions": [(own.value, own.label, said) for own, said in conditions.items()],
    }
    return render(request, "home/guidelines.html", context)


def _for_scribe(user: User) -> dict[str, Any]:
    return {
        "scribe": user.scribe,
        "kits": Kit.objects.visible_to(user).with_progress().select_related("campaign"),
        "redo": _sent_back(user),
        "consents": consent.standing(user.scribe),
        "earnings": earnings_of(user.scribe),
    }


def _sent_back(user: User) -> Any:
    rows = Assignment.objects.visible_to(user).filter(state__in=[AssignmentState.RESCAN, AssignmentState.REWRITE])
    return rows.prefetch_related("scribe", "prompt_page__document__campaign")


def _totals(user: User) -> list[dict[str, Any]]:
    counts: dict[int, Counter[str]] = defaultdict(Counter)
    for _scribe, campaign, state, number in totals("scribe", "campaign", "state", of=Scribe.objects.visible_to(user)):
        counts[campaign][state] += number
    return [
        {"campaign": campaign, "total": counts[campaign.pk].total(), **counts[campaign.pk]}
        for campaign in Campaign.objects.visible_to(user)
    ]
