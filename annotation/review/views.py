from typing import Any

from django import forms
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from annotation.review import services
from annotation.review.display import shown
from annotation.review.models import Outcome, Review
from collection.core.access import STAFF, Role
from collection.core.pages import Request, bound, done, find, for_roles, submitted
from collection.intake.models import Capture, CaptureState


class ReviewForm(forms.Form):
    outcome = forms.ChoiceField(choices=Outcome.choices)
    version = forms.IntegerField()
    reason = Review._meta.get_field("reason").formfield(widget=forms.Textarea({"rows": 2, "dir": "auto"}))


@for_roles(Role.REVIEWER)
def next_page(request: Request) -> HttpResponseBase:
    after = request.GET.get("after", "")
    following = services.next_to_review(request.user, int(after[:18]) if after.isdecimal() else 0)
    return (
        redirect("capture", following.pk) if following else done(request, _("No page is waiting for review."), "home")
    )


@for_roles(*STAFF)
def capture(request: Request, pk: int) -> HttpResponseBase:
    shown_capture = find(request, Capture, pk=pk)
    if shown_capture.assignment is None:
        return redirect("triage", pk)

    def decide(**values: Any) -> HttpResponseBase:
        decided = services.review(request.user, shown_capture, **values)
        message = f"{shown_capture}: {decided.get_outcome_display()}"
        following = services.next_to_review(request.user, pk)
        return done(request, message, "capture", following.pk) if following else done(request, message, "home")

    form = bound(request, ReviewForm)
    if response := submitted(form, decide):
        return response
    version = None if shown_capture.state == CaptureState.MATCHED else shown_capture.versions.last()
    context = {
        "capture": shown_capture,
        "form": form,
        "version": version,
        "reviews": shown_capture.reviews.select_related("reviewer"),
        **(shown(version.page) if version else {}),
    }
    return render(request, "review/capture.html", context)


@require_POST
@for_roles(Role.REVIEWER)
def reopen(request: Request, pk: int) -> HttpResponseBase:
    services.reopen(request.user, find(request, Capture, pk=pk))
    return redirect("capture", pk)
