from collections import Counter
from typing import Any

from django.db import transaction
from django.db.models import Prefetch
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from collection.campaigns.models import Kind
from collection.core.access import STAFF, Role, require
from collection.core.errors import Refused
from collection.core.files import send
from collection.core.pages import Request, bound, done, find, for_roles, listed, submitted
from collection.intake import services
from collection.intake.candidates import candidates, proposals
from collection.intake.forms import AttachForm, CaptureFilter
from collection.intake.models import Capture, CaptureState, Upload
from collection.kits.models import Assignment, AssignmentState
from collection.kits.printing import freeze_texts
from handwriting.text.prompts import line_text

AT_ONCE = 60  # pages on the matching screen
PAD_WORDS = 6  # a line, where the prompt has no breaks of its own
FREE_LINES = 12


@for_roles(Role.COORDINATOR, Role.SCRIBE)
def uploads(request: Request) -> HttpResponseBase:
    if request.method == "POST":
        return redirect("upload", services.receive(request.user, request.FILES.getlist("files")).pk)
    rows = Upload.objects.visible_to(request.user).select_related("uploader", "site").prefetch_related("files")
    return render(request, "intake/uploads.html", listed(request, rows, per_page=20))


@for_roles(Role.COORDINATOR, Role.SCRIBE)
def upload(request: Request, pk: int) -> HttpResponseBase:
    """The receipt."""
    shown = find(request, Upload, pk=pk)
    busy = shown.busy  # asked first, so that a receipt that says it is finished shows the finished rows
    pages: Any = Prefetch("captures", Capture.objects.visible_to(request.user).named())
    files = list(shown.files.prefetch_related(pages))
    states = Counter((own.state, own.get_state_display()) for file in files for own in file.captures.all())
    context = {"upload": shown, "busy": busy, "files": files, "states": sorted(states.items()), "total": states.total()}
    return render(request, "intake/upload.html", context)


@for_roles(*STAFF)
def captures(request: Request) -> HttpResponseBase:
    rows = Capture.objects.visible_to(request.user).named().order_by("-id")
    return render(request, "intake/captures.html", listed(request, rows, CaptureFilter, per_page=24))


@for_roles(Role.COORDINATOR)
def next_in_triage(request: Request) -> HttpResponseBase:
    waiting = _waiting(request).first()
    return redirect("triage", waiting.pk) if waiting else render(request, "intake/triage.html", _strip(request))


@for_roles(Role.COORDINATOR)
def triage(request: Request, pk: int) -> HttpResponseBase:
    capture = find(request, Capture, pk=pk)

    def attach(**values: Any) -> HttpResponseBase:
        chosen = request.POST.get("assignment", "")[:18]
        assignment = find(request, Assignment, pk=chosen) if chosen.isdecimal() and not values["serial"] else None
        services.attach(request.user, capture, assignment=assignment, **values)
        return _go_on(request, capture, _("The page is attached."))

    form = bound(request, AttachForm)
    context = {
        "capture": capture,
        "form": form,
        "candidates": candidates(request.user, capture, request.GET.get("search", "")),
        "discards": services.DISCARDS.items(),
    }
    return submitted(form, attach) or render(request, "intake/triage.html", context | _strip(request, capture))


@require_POST
@for_roles(Role.COORDINATOR)
def discard(request: Request, pk: int) -> HttpResponseBase:
    reason = request.POST.get("reason", "")
    capture = services.discard(
        request.user, find(request, Capture, pk=pk), reason=reason * (reason in services.DISCARDS)
    )
    return _go_on(request, capture, _("The page is discarded. It can be brought back from Pages."))


@require_POST
@for_roles(Role.COORDINATOR)
def undo(request: Request, pk: int) -> HttpResponseBase:
    services.undo(request.user, find(request, Capture, pk=pk))
    request.session.pop("triaged", None)
    return redirect("triage", pk)


@for_roles(Role.COORDINATOR)
def match_upload(request: Request, pk: int) -> HttpResponseBase:
    """All of an upload's pages that have no code, such as a pad's folder, on one screen."""
    shown = find(request, Upload, pk=pk)
    waiting = list(_waiting(request).filter(file__upload=shown).select_related("file")[:AT_ONCE])
    if request.method != "POST":
        offered = proposals(request.user, waiting, request.GET.get("search", ""))
        return render(request, "intake/match.html", {"upload": shown, "rows": offered})
    with transaction.atomic():
        for capture in waiting:
            if (chosen := request.POST.get(f"capture-{capture.pk}", "")[:18]).isdecimal():
                services.attach(request.user, capture, assignment=find(request, Assignment, pk=chosen))
    return redirect(shown)


@for_roles(Role.COORDINATOR, Role.SCRIBE)
def pad(request: Request, pk: int) -> HttpResponseBase:
    freeze_texts(Assignment.objects.visible_to(request.user).filter(pk=pk))
    assignment = find(request, Assignment, pk=pk)
    if assignment.kind == Kind.PERSONAL or assignment.state == AssignmentState.CANCELLED:
        raise Refused(_("This page cannot be written on the screen."))
    prompt, free = assignment.prompt, assignment.kind == Kind.TASK
    rows = prompt.lines
    if prompt.flowing and not free:
        rows = [line[at : at + PAD_WORDS] for line in rows for at in range(0, len(line), PAD_WORDS)]
    lines = list(map(line_text, rows)) * (FREE_LINES if free else 1)
    return render(
        request, "intake/pad.html", {"assignment": assignment, "prompt": prompt, "lines": lines, "free": free}
    )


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


def _waiting(request: Request) -> Any:
    return Capture.objects.visible_to(request.user).filter(state=CaptureState.UNMATCHED)


def _strip(request: Request, capture: Capture | None = None) -> dict[str, Any]:
    """The pages that wait round this one, and the last that was dealt with."""
    waiting, at = _waiting(request), capture.pk if capture else 0
    before, after = list(waiting.filter(pk__lt=at).order_by("-pk")[:3]), list(waiting.filter(pk__gt=at)[:12])
    strip = [*reversed(before), *([capture] if capture else []), *after]
    return {
        "strip": strip,
        "before": before,
        "after": after,
        "count": waiting.count(),
        "last": request.session.get("triaged"),
    }


def _go_on(request: Request, capture: Capture, message: str) -> HttpResponseBase:
    request.session["triaged"] = capture.pk
    following = _waiting(request).filter(pk__gt=capture.pk).first()
    return done(request, message, "triage", following.pk) if following else done(request, message, "triage_queue")
