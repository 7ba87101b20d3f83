"""Workers' part of intake. Every page of every file ends at its sheet, or set aside with a reason."""

from typing import BinaryIO, cast

import msgspec
from django.db import transaction

from collection.core.audit import move
from collection.core.files import store
from collection.core.jobs import enqueue, job
from collection.core.models import StoredFile
from collection.intake import images
from collection.intake.models import Capture, CaptureState, FileState, UploadedFile
from collection.kits.models import OUTSTANDING, Assignment, AssignmentState, Sheet
from handwriting.errors import InputError, Message
from handwriting.forms.codes import Kind
from handwriting.scans.bundle import Bundle
from handwriting.scans.codes import FoundCode, one_page, read_codes
from handwriting.scans.decode import Scan
from handwriting.scans.register import Registration, as_scanned, register

GAVE_UP = Message("Reading this failed several times. Try its job again under Jobs, or scan it again.")


@transaction.atomic
def _refuse(file_id: int, reason: Message = GAVE_UP) -> None:
    file = UploadedFile.objects.all().locked(file_id)
    if file.state != FileState.SPLIT:
        file.reason = msgspec.to_builtins(reason)
        move(None, file, "refused")


@job("intake.split", given_up=_refuse, minutes=60)
def split(file_id: int) -> None:
    """Make one original and one capture of each page."""
    file = UploadedFile.objects.select_related("upload", "stored").get(pk=file_id)
    with cast(StoredFile, file.stored).open() as opened:
        try:
            bundle = Bundle(cast(BinaryIO, opened))
            bundle.check()
        except InputError as error:
            _refuse(file_id, error.message)
            return
        for number in sorted(set(range(1, len(bundle) + 1)) - set(file.captures.values_list("number", flat=True))):
            _split_page(file, bundle, number)
    with transaction.atomic():
        file = UploadedFile.objects.all().locked(file_id)
        if file.state != FileState.SPLIT:
            file.page_count, file.reason = len(bundle), None
            move(None, file, "split", pages=len(bundle))


def _split_page(file: UploadedFile, bundle: Bundle, number: int) -> None:
    try:
        values: dict[str, object] = {"original": store(bundle.page(number - 1), bundle.format.suffix)}
    except InputError as error:
        values = {"state": CaptureState.UNREADABLE, "reason": msgspec.to_builtins(error.message)}
    with transaction.atomic():
        capture, new = file.captures.get_or_create(number=number, defaults={"site_id": file.site_id, **values})
        if new and capture.original:
            enqueue("intake.match", capture)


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
    if not capture.can("matched"):
        return
    try:
        scan = images.scan_of(capture)
    except InputError as error:
        _unreadable(capture_id, error.message)
        return
    codes, sheet, reason = read_codes(scan.grey), capture.sheet, None
    try:
        sheet = sheet or _sheet_of(capture, codes)
        registration = _registered(capture, scan, codes, sheet)
    except InputError as error:
        sheet, reason, registration = None, error.message, as_scanned(scan)
    preview, thumbnail = images.previews(scan.grey, registration)
    with transaction.atomic():
        assignment = Assignment.objects.all().locked(sheet.assignment_id) if sheet else None
        now = Capture.objects.all().locked(capture_id)
        if now.can("matched") and now.sheet_id == capture.sheet_id:
            now.registration, now.preview, now.thumbnail = msgspec.to_builtins(registration), preview, thumbnail
            _file_under(now, sheet, assignment, reason)


def _sheet_of(capture: Capture, codes: list[FoundCode]) -> Sheet:
    payload = one_page(codes)
    if payload is None:
        raise InputError("No code could be read on this page. Attach it to its assignment by hand, or discard it.")
    if payload.kind is Kind.PROMPT:
        raise InputError("This is the printed prompt of %(serial)s, not its writing sheet.", serial=payload.serial)
    # An upload reaches no further than its site does.
    site_id = capture.file.site_id
    sheets = Sheet.objects.filter(assignment__scribe__site=site_id) if site_id else Sheet.objects.all()
    sheet = sheets.filter(serial=payload.serial).first()
    if sheet is None:
        raise InputError("The serial %(serial)s is not that of any sheet of this site.", serial=payload.serial)
    return sheet


def _registered(capture: Capture, scan: Scan, codes: list[FoundCode], sheet: Sheet) -> Registration:
    """A page that a person attached is taken as it lies, unless its codes can place it."""
    try:
        return register(scan, codes, sheet.layout)
    except InputError:
        if capture.sheet is None:
            raise
        return as_scanned(scan, capture.quarter_turns)


def _file_under(capture: Capture, sheet: Sheet | None, assignment: Assignment | None, reason: Message | None) -> None:
    by_hand = capture.sheet_id is not None
    if assignment and assignment.state == AssignmentState.CANCELLED:
        reason = Message("The assignment of sheet %(serial)s was cancelled.", {"serial": str(sheet)})
    elif assignment and assignment.sheet != sheet:
        reason = Message("Sheet %(serial)s was sent back to be written again on a new one.", {"serial": str(sheet)})
    capture.reason = msgspec.to_builtins(reason)
    if not by_hand and _seen_before(capture, None if reason else assignment):
        capture.reason = None
        move(None, capture, "repeated")
    elif reason or not assignment:
        capture.sheet = None
        move(None, capture, "unmatched")
    else:
        capture.sheet, capture.assignment, capture.site_id = sheet, assignment, assignment.scribe.site_id
        if assignment.state == AssignmentState.ACCEPTED:
            move(None, capture, "superseded")
            return
        move(None, capture, "matched", assignment=assignment.pk)
        if assignment.state in OUTSTANDING:
            move(None, assignment, "submitted")
        enqueue("truth.segment", capture)


def _seen_before(capture: Capture, assignment: Assignment | None) -> bool:
    """Whether the very same picture has already been dealt with, at the site that this one is bound for."""
    site_id = assignment.scribe.site_id if assignment else capture.site_id
    same = Capture.objects.filter(original=capture.original_id, site=site_id).exclude(pk=capture.pk)
    return same.exclude(state__in=[CaptureState.RECEIVED, CaptureState.UNREADABLE, CaptureState.REPEAT]).exists()


@job("intake.render")
def render(capture_id: int) -> None:
    """Ahead of a release, so that making one takes no image work."""
    capture = Capture.objects.get(pk=capture_id)
    if capture.state == CaptureState.ACCEPTED:
        images.full_image(capture)
