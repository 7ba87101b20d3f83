"""The screens that look across pages: galleries, the audit, and a campaign's report."""

from typing import Any

import numpy as np
from django.core.paginator import Paginator
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from annotation.review import audit, galleries
from annotation.review.forms import GalleryForm, RetagForm
from annotation.review.models import Spot
from annotation.review.reports import quality_of
from annotation.truth.models import AdaptationState, TruthState
from collection.campaigns.models import Campaign
from collection.core.access import QC
from collection.core.forms import only_visible
from collection.core.pages import Request, bound, done, find, for_roles, submitted

SHOWN = 200  # samples on a screen


@for_roles(*QC)
def gallery(request: Request) -> HttpResponseBase:
    def retag(**values: Any) -> HttpResponseBase:
        changed, left = galleries.retag(request.user, keys=request.POST.getlist("keys"), **values)
        said = _("Pages changed: %(changed)s. Left alone, as verified or changed since: %(left)s.")
        return done(request, said % {"changed": changed, "left": left}, request.get_full_path())

    search, form = GalleryForm(request.GET or None), bound(request, RetagForm, auto_id="retag_%s")
    only_visible(search, request.user)
    if response := submitted(form, retag):
        return response
    items, older = galleries.gallery(request.user, **search.cleaned_data) if search.is_valid() else ([], False)
    asked = getattr(search, "cleaned_data", {})
    if not galleries.character_gallery(asked):
        del form.fields["position"]
    context = {"filters": search, "form": form, "rows": Paginator(items, SHOWN).get_page(request.GET.get("page"))}
    return render(request, "review/gallery.html", context | {"older": older and (asked["batch"] or 0) + 1})


@for_roles(*QC)
def audit_words(request: Request) -> HttpResponseBase:
    waiting = Spot.objects.visible_to(request.user).filter(right=None)
    # Each person starts elsewhere, so that two seldom judge the same word.
    spot = waiting[request.user.pk * 7919 % count] if (count := waiting.count()) else None
    return redirect("spot", spot.pk) if spot else done(request, _("No word is waiting for the audit."), "home")


@for_roles(*QC)
def spot(request: Request, pk: int) -> HttpResponseBase:
    shown = find(request, Spot, pk=pk)
    if (verdict := request.POST.get("right")) in ("true", "false"):
        audit.judge(request.user, shown, right=verdict == "true")
        return redirect("audit_words")
    context = {
        "spot": shown,
        "left": Spot.objects.visible_to(request.user).filter(right=None).count(),
        **in_context(shown),
    }
    return render(request, "review/spot.html", context)


def in_context(shown: Spot) -> dict[str, Any]:
    """The word's text and outline, and a view of the page round it."""
    page = shown.version.page
    word = next((word for word in page.words if word.id == shown.word), None)
    outline = word.outline if word else [(0, 0)]
    (left, top), (width, height) = np.min(outline, axis=0), np.ptp(outline, axis=0)
    margin = max(height, page.frame.height // 40)
    return {
        "text": page.texts.get(shown.word, ""),
        "points": " ".join(f"{x},{y}" for x, y in outline),
        "view": f"{left - 3 * margin} {top - margin} {width + 6 * margin} {height + 2 * margin}",
        "frame": [page.frame.width, page.frame.height],
    }


@for_roles()
def quality(request: Request, pk: int) -> HttpResponseBase:
    campaign = find(request, Campaign, pk=pk)
    report, adaptations = quality_of(campaign), list(campaign.adaptations.all()[:10])
    context = {
        "campaign": campaign,
        "states": [(label, report["verification"].get(state, 0)) for state, label in TruthState.choices],
        "adaptations": adaptations,
        "busy": any(own.state == AdaptationState.TRAINING for own in adaptations),
    }
    return render(request, "review/quality.html", context | report)
