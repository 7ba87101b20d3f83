"""A page's history, and what the editor fetches. The editor's own screen is with the queues, in `review`."""

from typing import Any

from django.http import Http404, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import render
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _

from annotation.truth.models import Version
from collection.core.access import QC, STAFF
from collection.core.files import content_of
from collection.core.pages import Request, find, for_roles, listed
from collection.intake.models import Capture, Medium
from handwriting.editing.changes import differences
from handwriting.formats.truth import WRITERS
from handwriting.formats.writing import Document
from handwriting.ink.files import read_ink
from handwriting.ink.picture import framed


@for_roles(*STAFF)
def versions(request: Request, pk: int) -> HttpResponseBase:
    capture = find(request, Capture, pk=pk)
    context = listed(request, capture.versions.select_related("author", "parent").order_by("-number"), per_page=10)
    kinds = {
        "added": _("added"),
        "removed": _("removed"),
        "ink": _("other ink"),
        "text": _("other text"),
        "status": _("other status"),
    }
    rows = []
    for version in context["rows"]:
        found = differences(version.parent.page, version.page) if version.parent and version.author else []
        changed = [
            (own.text, [kinds[kind] for kind in own.kinds if kind in kinds])
            for own in found
            if own.kinds != ["confirmed"]
        ]
        rows.append((version, changed, len(found) - len(changed)))
    return render(request, "truth/versions.html", context | {"capture": capture, "versions": rows, "formats": WRITERS})


@for_roles(*STAFF)
def download(request: Request, pk: int) -> HttpResponseBase:
    return version_file(find(request, Version, pk=pk), request.GET.get("as", ""))


def version_file(version: Version, format_: str) -> HttpResponseBase:
    name, format_ = str(version.capture), format_ if format_ in WRITERS else "madcat"
    disposition = content_disposition_header(True, f"{name}.{format_}.xml") or ""
    content = WRITERS[format_](version.page, Document(name, f"{name}.tif"))
    return HttpResponse(content, "application/xml", headers={"Content-Disposition": disposition})


@for_roles(*QC)
def drafts(request: Request) -> HttpResponseBase:
    rows = Capture.objects.all().visible_to(request.user).filter(drafts__author=request.user).named()
    return render(request, "intake/captures.html", listed(request, rows))


def strokes_of(capture: Capture) -> list[dict[str, Any]]:
    """In the order of writing, and in the frame of the page's picture."""
    if capture.medium != Medium.INK or capture.original is None or capture.assignment_id is None:
        raise Http404
    ink = framed(read_ink(content_of(capture.original)))[0]
    return [{"id": stroke.id, "points": stroke.points.round().astype(int).tolist()} for stroke in ink.strokes]
