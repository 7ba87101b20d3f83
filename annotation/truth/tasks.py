import hashlib
import time
from functools import partial
from typing import cast

import msgspec
from django.db import transaction

from annotation.truth.models import Draft, Given, Origin, Sample, Truth, TruthState
from annotation.truth.samples import samples_of
from annotation.truth.services import add_version, model_of, surface_of
from collection.campaigns.models import UNRELEASED, Kind
from collection.core.audit import move
from collection.core.files import content_of, forget, store
from collection.core.jobs import job
from collection.core.models import StoredFile
from collection.intake import images
from collection.intake.models import Capture, CaptureState, Medium
from collection.intake.services import lock, send_to_triage
from collection.kits.models import Assignment, Paper, Sheet
from handwriting.editing.first import read_ink, read_scan
from handwriting.editing.outside import taken_back
from handwriting.editing.surface import Surface
from handwriting.errors import InputError, Message
from handwriting.formats.truth import read_truth
from handwriting.ink import files as inks
from handwriting.page import Frame, Page
from handwriting.scans.register import straighten, writing_areas
from handwriting.segment.scan import VERSION

from annotation.truth import adapting  # noqa: F401  # isort: skip  # it registers its job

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
    capture = Capture.objects.select_related(
        "original", "sheet", "assignment__prompt_page", "assignment__kit__campaign"
    ).get(pk=capture_id)
    if capture.state != CaptureState.MATCHED:
        return
    start = time.monotonic()
    page, surface = _read(capture)
    given, failed = Given.objects.filter(file=capture.file_id).first(), []
    try:
        labelled = given and taken_back(read_truth(content_of(given.truth))[0], page, surface)
    except InputError as error:
        labelled, failed = None, [msgspec.to_builtins(error.message)]
    stored = store(surface.to_bytes(), ".npz")
    basis = hashlib.sha256(msgspec.json.encode([page.prompt, capture.registration], order="sorted")).hexdigest()
    with transaction.atomic():
        now = Capture.objects.all().locked(capture_id)
        if (now.state, now.sheet_id, now.registration) != (capture.state, capture.sheet_id, capture.registration):
            return
        truth = Truth.objects.filter(capture=now).first() or Truth(capture=now)
        if truth.basis != basis:  # or else it is back where it was, and what people did to it stands
            for draft in Draft.objects.filter(capture=now):
                add_version(now, draft.page, draft.author, parent=draft.base, origin=Origin.SET_ASIDE)
                draft.delete()
            transaction.on_commit(partial(forget, [truth.surface_id]))
            truth.surface, truth.basis, truth.state = stored, basis, TruthState.OPEN
            truth.save()
            add_version(now, page, None, seconds=time.monotonic() - start, algorithm=f"segment {VERSION}")
            if labelled:
                add_version(now, labelled, now.file.upload.uploader, origin=Origin.IMPORTED)
        now.checks += failed
        move(None, now, "segmented")


@job("truth.index")
def index(capture_id: int) -> None:
    """Bring a page's samples up to its latest version. One that is not accepted has none."""
    capture = Capture.objects.select_related("assignment", "truth").get(pk=capture_id)
    assignment, latest, samples = capture.assignment, capture.versions.last(), []
    if assignment and latest and capture.truth.surface_id is None:
        Truth.objects.filter(capture=capture).update(surface=store(_read(capture)[1].to_bytes(), ".npz"))
    if assignment and latest and capture.state == CaptureState.ACCEPTED and assignment.kind not in UNRELEASED:
        samples = samples_of(
            latest.page, surface_of(capture), capture_id=capture_id, campaign_id=assignment.campaign_id
        )
    with transaction.atomic():
        now = Capture.objects.all().locked(capture_id)
        if (now.state, now.versions.defer("content").last()) == (capture.state, latest):
            now.samples.all().delete()
            Sample.objects.bulk_create(samples)


def _read(capture: Capture) -> tuple[Page, Surface]:
    assignment, layout = cast(Assignment, capture.assignment), cast(Sheet, capture.sheet).layout
    prompt, model = None if assignment.kind == Kind.TASK else assignment.prompt, model_of(assignment.campaign_id)
    ruled = assignment.paper == Paper.LINED
    if capture.medium == Medium.INK:
        return read_ink(inks.read_ink(content_of(cast(StoredFile, capture.original))), prompt, model, ruled=ruled)
    registration = images.registration_of(capture)
    scale = min(LONGEST_SIDE / max(registration.width, registration.height), 1)
    boxes = writing_areas(registration, layout, scale)
    kinds = [area.name for area in layout.areas] if registration.anchors else ["text" if prompt else "free"]
    grey = straighten(images.scan_of(capture).grey, registration, scale)
    frame = Frame(registration.width, registration.height, per_inch=registration.dpi)
    return read_scan(grey, frame, prompt, list(zip(kinds, boxes, strict=True)), model, ruled=ruled)
