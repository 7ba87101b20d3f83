import time
from typing import cast

import msgspec
from django.db import transaction

from annotation.truth.models import Version
from collection.core.audit import move, record
from collection.core.jobs import job
from collection.intake import images
from collection.intake.models import Capture, CaptureState
from collection.intake.services import lock, send_to_triage
from collection.kits.models import Sheet
from handwriting.errors import Message
from handwriting.page import Frame
from handwriting.scans.register import straighten, writing_areas
from handwriting.segment.scan import VERSION, segment_scan

LONGEST_SIDE = 2400  # pixels, about 200 dpi on A4: all that the segmenter can use


@transaction.atomic
def _give_up(capture_id: int) -> None:
    capture = lock(Capture(pk=capture_id))
    if capture.state == CaptureState.MATCHED:
        reason = Message("Finding this page's words failed several times. Attach it again, or scan it again.")
        send_to_triage(None, capture, reason)


@job("truth.segment", given_up=_give_up)
def segment(capture_id: int) -> None:
    """Find a matched page's lines and words, and align them with its prompt."""
    capture = Capture.objects.select_related("original", "sheet__assignment__prompt_page").get(pk=capture_id)
    if capture.state != CaptureState.MATCHED:
        return
    start = time.monotonic()
    sheet, registration = cast(Sheet, capture.sheet), images.registration_of(capture)
    scale = min(LONGEST_SIDE / max(registration.width, registration.height), 1)
    page = segment_scan(
        straighten(images.scan_of(capture).grey, registration, scale),
        sheet.assignment.prompt_page.prompt,
        frame=Frame(registration.width, registration.height, per_inch=registration.dpi),
        areas=writing_areas(registration, sheet.layout, scale),
    )
    with transaction.atomic():
        now = Capture.objects.all().locked(capture_id)
        if (now.state, now.sheet_id, now.registration) != (capture.state, capture.sheet_id, capture.registration):
            return
        parent = now.versions.defer("content").last()
        version = Version.objects.create(
            capture=now,
            number=parent.number + 1 if parent else 1,
            parent=parent,
            algorithm=f"segment {VERSION}",
            seconds=time.monotonic() - start,
            content=msgspec.json.encode(page).decode(),
        )
        record(None, "version.created", version)
        move(None, now, "segmented")
