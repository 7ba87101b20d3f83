"""Workers' part of intake. Every page of every file ends at its sheet, or set aside with a reason."""

import msgspec
from django.db import transaction

from collection.core.audit import move
from collection.core.files import forget
from collection.core.jobs import job
from collection.intake import images, matching, splitting
from collection.intake.models import Capture, CaptureState, FileState, UploadedFile
from collection.intake.services import shred
from handwriting.errors import InputError, Message

GAVE_UP = Message("Reading this failed several times. Try its job again under Jobs, or scan it again.")


@job("intake.split", given_up=lambda file_id: splitting.refuse(file_id, GAVE_UP), minutes=60)
def split(file_id: int) -> None:
    file = UploadedFile.objects.select_related("upload", "stored").get(pk=file_id)
    try:
        if file.stored and file.state != FileState.SPLIT:
            splitting.split(file)
    except InputError as error:
        splitting.refuse(file_id, error.message)


@transaction.atomic
def _unreadable(capture_id: int, reason: Message = GAVE_UP) -> None:
    capture = Capture.objects.all().locked(capture_id)
    if capture.can("unreadable"):
        capture.reason = msgspec.to_builtins(reason)
        move(None, capture, "unreadable")


@job("intake.match", given_up=_unreadable)
def match(capture_id: int) -> None:
    """Find a page's sheet by its codes, unless a person has named it, and where that sheet lies in the picture."""
    capture = Capture.objects.select_related("original", "sheet", "file__upload").get(pk=capture_id)
    try:
        if capture.can("matched"):
            matching.match(capture)
    except InputError as error:
        _unreadable(capture_id, error.message)


@job("intake.render")
def render(capture_id: int) -> None:
    """Ahead of a release, so that making one takes no image work."""
    capture = Capture.objects.get(pk=capture_id)
    if capture.state == CaptureState.ACCEPTED:
        images.full_image(capture)


@job("intake.shred")
def shred_late_page(capture_id: int) -> None:
    """A page that came in after its scribe was erased."""
    with transaction.atomic():
        unnamed = shred(Capture.objects.filter(pk=capture_id))
    forget(unnamed)
