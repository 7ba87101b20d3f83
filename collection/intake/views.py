from typing import Any

from django.db.models import BooleanField, ExpressionWrapper, Prefetch, Q
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from collection.core.access import STAFF, Role, require
from collection.core.files import send
from collection.core.pages import Request, bound, done, find, for_roles, listed, submitted
from collection.intake import services
from collection.intake.forms import AttachForm, CaptureFilter
from collection.intake.models import Capture, CaptureState, Upload
from collection.kits.models import OUTSTANDING, Assignment, AssignmentState

CANDIDATES = 30  # assignments that are offered at once


@for_roles(Role.COORDINATOR)
def uploads(request: Request) -> HttpResponseBase:
    if request.method == "POST":
        return redirect("upload", services.receive(request.user, request.FILES.getlist("files")).pk)
    rows = Upload.objects.visible_to(request.user).select_related("uploader", "site").prefetch_related("files")
    return render(request, "intake/uploads.html", listed(request, rows, per_page=20))


@for_roles(Role.COORDINATOR)
def upload(request: Request, pk: int) -> HttpResponseBase:
    """The receipt."""
    shown = find(request, Upload, pk=pk)
    busy = shown.busy  # asked first, so that a receipt that says it is finished shows the finished rows
    pages: Any = Prefetch("captures", Capture.objects.visible_to(request.user).named())
    return render(
        request, "intake/upload.html", {"upload": shown, "busy": busy, "files": shown.files.prefetch_related(pages)}
    )


@for_roles(*STAFF)
def captures(request: Request) -> HttpResponseBase:
    rows = Capture.objects.visible_to(request.user).named().order_by("-id")
    return render(request, "intake/captures.html", listed(request, rows, CaptureFilter, per_page=24))


@for_roles(Role.COORDINATOR)
def triage(request: Request, pk: int) -> HttpResponseBase:
    capture = find(request, Capture, pk=pk)

    def attach(**values: Any) -> HttpResponseBase:
        chosen = request.POST.get("assignment", "")
        assignment = find(request, Assignment, pk=chosen) if chosen.isdecimal() and not values["serial"] else None
        services.attach(request.user, capture, assignment=assignment, **values)
        return _next_in_triage(request, _("The page is attached."))

    form = bound(request, AttachForm)
    context = {"capture": capture, "form": form, "candidates": _candidates(request)}
    return submitted(form, attach) or render(request, "intake/triage.html", context)


@require_POST
@for_roles(Role.COORDINATOR)
def discard(request: Request, pk: int) -> HttpResponseBase:
    services.discard(request.user, find(request, Capture, pk=pk))
    return _next_in_triage(request, _("The page is discarded. It can be brought back from Pages."))


@require_POST
@for_roles(Role.COORDINATOR)
def restore(request: Request, pk: int) -> HttpResponseBase:
    services.restore(request.user, find(request, Capture, pk=pk))
    return redirect("triage", pk)


@require_POST
@for_roles(Role.COORDINATOR, Role.REVIEWER)
def detach(request: Request, pk: int) -> HttpResponseBase:
    services.detach(request.user, find(request, Capture, pk=pk))
    if request.user.coordinates:
        return redirect("triage", pk)
    return done(request, _("The page is back with its coordinator."), "home")


@for_roles(*STAFF)
def picture(request: Request, pk: int, which: str) -> HttpResponseBase:
    return send_picture(request, find(request, Capture, pk=pk), which)


def send_picture(request: Any, capture: Capture, which: str) -> HttpResponseBase:
    if which == "original":  # a photograph's own file may say where it was taken
        require(request.user, Role.COORDINATOR)
    stored = getattr(capture, which)
    return send(
        request, stored, f"C{capture.pk:05d}{stored and stored.suffix}", download=which in ("original", "image")
    )


def _candidates(request: Request) -> list[Assignment]:
    rows = Assignment.objects.visible_to(request.user).filter(state__in=[*OUTSTANDING, AssignmentState.SUBMITTED])
    if search := "".join(filter(str.isprintable, request.GET.get("search", ""))).strip():
        rows = rows.filter(Q(scribe__subject_id__icontains=search) | Q(scribe__identity__name__icontains=search))
    rows = rows.prefetch_related("scribe__identity", "prompt_page__document__campaign")
    return list(rows.order_by(ExpressionWrapper(Q(state=AssignmentState.SUBMITTED), BooleanField()), "id")[:CANDIDATES])


def _next_in_triage(request: Request, message: str) -> HttpResponseBase:
    following = Capture.objects.visible_to(request.user).filter(state=CaptureState.UNMATCHED).first()
    return done(request, message, "triage", following.pk) if following else done(request, message, "home")
