"""A capture's pixels. Only workers import this, so a decoder's crash cannot take the site down."""

from typing import BinaryIO, cast

import msgspec

from collection.core.files import store
from collection.core.models import StoredFile
from collection.intake.models import Capture
from handwriting.scans.decode import Grey, Scan, read_scans
from handwriting.scans.encode import preview_bytes, tiff_bytes
from handwriting.scans.register import Registration, straighten

PREVIEW, THUMBNAIL = 2000, 320  # pixels along the longer side


def scan_of(capture: Capture) -> Scan:
    with cast(StoredFile, capture.original).open() as file:
        return next(read_scans(cast(BinaryIO, file)))


def registration_of(capture: Capture) -> Registration:
    return msgspec.convert(capture.registration, Registration)


def previews(grey: Grey, registration: Registration) -> tuple[StoredFile, StoredFile]:
    """The preview and the thumbnail."""
    small = straighten(grey, registration, min(PREVIEW / max(registration.width, registration.height), 1))
    return store(preview_bytes(small, PREVIEW), ".jpg"), store(preview_bytes(small, THUMBNAIL), ".jpg")


def full_image(capture: Capture) -> StoredFile:
    """The straightened page that coordinates refer to. It is made once, when it is first needed."""
    if capture.image is None:
        registration = registration_of(capture)
        capture.image = store(tiff_bytes(straighten(scan_of(capture).grey, registration), registration.dpi), ".tif")
        Capture.objects.filter(pk=capture.pk, registration=capture.registration).update(image=capture.image)
    return capture.image
