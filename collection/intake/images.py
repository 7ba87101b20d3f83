"""A capture's pixels. Only workers import this, so a decoder's crash cannot take the site down."""

from functools import lru_cache
from typing import BinaryIO, cast

import msgspec
from django.core.files.storage import default_storage

from collection.core.files import store
from collection.core.models import StoredFile
from collection.intake.models import Capture, Medium
from handwriting.ink.files import read_ink
from handwriting.ink.picture import drawn
from handwriting.scans.decode import Scan, read_scans
from handwriting.scans.encode import preview_bytes, tiff_bytes
from handwriting.scans.register import Registration, straighten
from handwriting.scans.resample import Grey

PREVIEW, THUMBNAIL = 2000, 320  # pixels along the longer side
PREVIEW_BYTES = 330_000  # so that a page's screen stays under 500 kB


def scan_of(capture: Capture) -> Scan:
    """Ink is drawn."""
    return _decoded(cast(StoredFile, capture.original).path, capture.medium)


@lru_cache(maxsize=1)  # for the job that follows
def _decoded(path: str, medium: str) -> Scan:
    with default_storage.open(path) as file:
        return (
            Scan(drawn(read_ink(file.read())), None) if medium == Medium.INK else next(read_scans(cast(BinaryIO, file)))
        )


def preview_of(capture: Capture) -> Grey:
    with cast(StoredFile, capture.preview).open() as file:
        return next(read_scans(cast(BinaryIO, file))).grey


def registration_of(capture: Capture) -> Registration:
    return msgspec.convert(capture.registration, Registration)


def small_copy(grey: Grey, registration: Registration) -> Grey:
    """Straightened, at the preview's size."""
    return straighten(grey, registration, min(PREVIEW / max(registration.width, registration.height), 1))


def previews(small: Grey) -> tuple[StoredFile, StoredFile]:
    """The preview and the thumbnail."""
    return store(preview_bytes(small, PREVIEW, PREVIEW_BYTES), ".jpg"), store(preview_bytes(small, THUMBNAIL), ".jpg")


def full_image(capture: Capture) -> StoredFile:
    """The straightened page that coordinates refer to. It is made once, when it is first needed."""
    if capture.image is None:
        registration = registration_of(capture)
        capture.image = store(tiff_bytes(straighten(scan_of(capture).grey, registration), registration.dpi), ".tif")
        Capture.objects.filter(pk=capture.pk, registration=capture.registration).update(image=capture.image)
    return capture.image
