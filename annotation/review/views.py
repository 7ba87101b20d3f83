from typing import Any

import msgspec
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from annotation.review import queues, services
from annotation.review.display import shown
from annotation.review.forms import ReviewForm
from annotation.truth import drafts
from annotation.truth.keys import GROUPS
from annotation.truth.models import Truth, TruthState
from collection.core.access import QC, STAFF, Role
from collection.core.jobs import enqueue
from collection.core.models import Job, JobState
from collection.core.pages import Request, bound, done, find, for_roles, submitted
from collection.intake.models import Capture, CaptureState
from handwriting.page import DOUBTFUL


@for_roles(Role.REVIEWER)
def next_page(request: Request) -> HttpResponseBase:
    following = queues.take_next(request.user, queues.to_review(request.user), _after(request))
    return redirect(following) if following else done(request, _("No page is waiting for review."), "home")


@for_roles(*QC)
def next_to_verify(request: Request) -> HttpResponseBase:
    following = queues.take_next(request.user, queues.to_verify(request.user), _after(request))
    return (
        redirect("editor", following.pk)
        if following
        else done(request, _("No page is waiting for you to verify it."), "home")
    )


@for_roles(*STAFF)
def capture(request: Request, pk: int) -> HttpResponseBase:
    user, shown_capture = request.user, find(request, Capture, pk=pk)
    if shown_capture.assignment is None:
        return redirect("triage", pk)

    def decide(**values: Any) -> HttpResponseBase:
        decided = services.review(user, shown_capture, **values)
        return _go_on(request, f"{shown_capture}: {decided.get_outcome_display()}", pk)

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
    if user.reviews and shown_capture.state == CaptureState.READY:
        context |= _claimed(request, shown_capture, queues.to_review(user))
    return render(request, "review/capture.html", context)


@for_roles(Role.REVIEWER)
def contact_sheet(request: Request, pk: int) -> HttpResponseBase:
    """All of a kit's pages that wait for review."""
    assignment = find(request, Capture, pk=pk, assignment__isnull=False).assignment
    assert assignment
    waiting = list(queues.to_review(request.user).filter(assignment__kit=assignment.kit_id).named())
    if request.method == "POST":
        chosen = [own for own in waiting if str(own.pk) in request.POST.getlist("captures")]
        return _go_on(
            request,
            _("Pages accepted: %(count)s.") % {"count": len(services.accept_all(request.user, captures=chosen))},
            0,
        )
    pages = [(own, own.versions.latest("number").page) for own in waiting]
    rows = [{"capture": own, "clean": services.is_clean(own, page), **shown(page)} for own, page in pages]
    return render(request, "review/contact_sheet.html", {"kit": assignment.kit, "rows": rows})


@for_roles(*QC)
def editor(request: Request, pk: int) -> HttpResponseBase:
    user, edited = request.user, find(request, Capture, pk=pk, truth__isnull=False, assignment__isnull=False)
    truth = Truth.objects.get(capture=edited)
    if (
        truth.surface_id is None
        and not Job.objects.filter(kind="truth.index", subject_id=pk).exclude(state=JobState.DONE).exists()
    ):
        enqueue("truth.index", edited)
    locked = truth.state == TruthState.VERIFIED or edited.state not in (CaptureState.READY, CaptureState.ACCEPTED)
    state = msgspec.to_builtins(drafts.opened(user, edited)._asdict()) | {"doubtful": DOUBTFUL, "locked": locked}
    context = {"capture": edited, "truth": truth, "state": state, "groups": GROUPS.items(), "locked": locked}
    return render(
        request, "truth/editor.html", context | ({} if locked else _claimed(request, edited, queues.to_verify(user)))
    )


@require_POST
@for_roles(Role.REVIEWER)
def reopen(request: Request, pk: int) -> HttpResponseBase:
    return redirect(services.reopen(request.user, find(request, Capture, pk=pk)))


def _claimed(request: Request, opened: Capture, waiting: Any) -> dict[str, Any]:
    """Who else holds the page, and which to fetch ahead."""
    holder, ahead = queues.claim(request.user, opened), queues.free(request.user, waiting, opened.pk)
    return {"holder": holder if holder != request.user else None, "following": ahead[0] if ahead else None}


def _go_on(request: Request, message: str, after: int) -> HttpResponseBase:
    return done(request, message, queues.take_next(request.user, queues.to_review(request.user), after) or "home")


def _after(request: Request) -> int:
    return int(after[:18]) if (after := request.GET.get("after", "")).isdecimal() else 0
