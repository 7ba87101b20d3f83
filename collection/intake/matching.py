"""Finding a page's sheet, and filing the page under it. Whatever is in doubt waits for a person."""

from functools import partial
from typing import Any

import msgspec
import numpy as np
from django.db import transaction

from collection.campaigns.models import Kind as TextKind
from collection.campaigns.models import PromptPage
from collection.core.access import Role
from collection.core.audit import move
from collection.core.files import forget
from collection.core.jobs import enqueue
from collection.intake import images
from collection.intake.models import UNDECIDED, Capture, CaptureState, Medium
from collection.intake.services import DISCARDS
from collection.kits.models import OUTSTANDING, Assignment, AssignmentState, Sheet
from collection.kits.printing import freeze_texts
from collection.scribes.models import ScribeState
from handwriting.errors import InputError, Message
from handwriting.forms.codes import Kind
from handwriting.recognise.guess import likeliest
from handwriting.scans.checks import check_scan, is_blank, same_writing
from handwriting.scans.codes import FoundCode, one_page, read_codes
from handwriting.scans.decode import Scan
from handwriting.scans.register import Registration, as_scanned, by_corners, register
from handwriting.scans.resample import Grey, project

LIKELY = 5  # prompt pages that are proposed
_NEEDS_NO_ONE = (DISCARDS["blank"], DISCARDS["print"])


def match(capture: Capture) -> None:
    scan, ink = images.scan_of(capture), capture.medium == Medium.INK
    named = capture.file.assignment if capture.registration is None else None
    codes, sheet, reason = [] if ink else read_codes(scan.grey), capture.sheet, None
    found: dict[str, Any] = {"checks": []}
    try:
        found["coded"] = _coded(capture, codes) if codes and not sheet else capture.coded
        sheet = sheet or _sheet_of(scan, codes, found["coded"], named, ink=ink)
        registration = as_scanned(scan) if ink else _registered(capture, scan, codes, sheet)
    except InputError as error:
        sheet, reason, registration = None, error.message, as_scanned(scan)
    small = images.small_copy(scan.grey, registration)
    if sheet and not ink:
        least_dpi = sheet.assignment.kit.campaign.least_dpi if sheet.assignment else 0
        found["checks"] = check_scan(scan.grey, small, registration, sheet.layout, least_dpi)
    if not sheet and not codes and reason not in _NEEDS_NO_ONE:
        found["likely"] = likeliest(small, _waiting_texts(capture), LIKELY)
    found["preview"], found["thumbnail"] = images.previews(small)
    compared: set[int] = set()
    while True:  # another scan of the sheet may arrive meanwhile, and pictures are not compared under a lock
        for earlier in _earlier(capture, sheet, registration).exclude(pk__in=compared):
            compared.add(earlier.pk)
            reason = reason or _compare(earlier, small, found["checks"])
        with transaction.atomic():
            assignment = Assignment.objects.all().locked(sheet.assignment_id or 0) if sheet else None
            now = Capture.objects.all().locked(capture.pk)
            if not now.can("matched") or now.sheet_id != capture.sheet_id:
                return
            if _earlier(capture, sheet, registration).exclude(pk__in=compared).exists():
                continue
            replaced = partial(forget, [now.preview_id, now.thumbnail_id])
            transaction.on_commit(replaced)
            for name, value in found.items():
                setattr(now, name, msgspec.to_builtins(value) if name == "checks" else value)
            now.registration = msgspec.to_builtins(registration)
            _file_under(now, sheet, assignment, reason)
            return


def _coded(capture: Capture, codes: list[FoundCode]) -> Sheet | None:
    """An upload reaches no further than its sender does."""
    payload, uploader = one_page(codes), capture.file.upload.uploader
    sheet = Sheet.objects.filter(serial=payload and payload.serial).select_related("assignment__scribe").first()
    if sheet is None or capture.file.site_id is None:
        return sheet
    if sheet.assignment is None:
        return sheet if sheet.spare_of_id == capture.file.site_id else None
    scribe = sheet.assignment.scribe
    own = scribe.account_id == uploader.pk if uploader.role == Role.SCRIBE else scribe.site_id == capture.file.site_id
    return sheet if own else None


def _sheet_of(scan: Scan, codes: list[FoundCode], coded: Sheet | None, named: Assignment | None, *, ink: bool) -> Sheet:
    payload = one_page(codes)
    if payload is None and named:
        return named.sheet
    if ink:
        raise InputError("Digital ink has no code. Choose its assignment.")
    if payload is None and is_blank(scan.grey):
        raise InputError("It is blank.")
    if payload is None:
        raise InputError("No code could be read on this page. Attach it to its assignment by hand, or discard it.")
    if payload.kind is Kind.COVER:
        raise InputError("It is a prompt or a cover, with no handwriting.")
    if payload.kind is Kind.PROMPT:
        raise InputError("This is the printed prompt of %(serial)s, not its writing sheet.", serial=payload.serial)
    if coded is None:
        raise InputError("The serial %(serial)s is not that of any sheet of this site.", serial=payload.serial)
    if coded.spare_of_id:
        raise InputError(
            "This is the spare sheet %(serial)s. Choose the assignment that was written on it.", serial=payload.serial
        )
    return coded


def _registered(capture: Capture, scan: Scan, codes: list[FoundCode], sheet: Sheet) -> Registration:
    """A page that a person attached is taken as it lies, unless they or its codes can place it."""
    if capture.corners:
        shown = images.registration_of(capture)
        points = np.roll(capture.corners["points"], capture.quarter_turns, axis=0) * (shown.width, shown.height)
        back = np.asarray(np.linalg.inv(shown.matrix), np.float64)
        return by_corners(project(back, points), sheet.layout, printed=capture.corners["printed"] or bool(codes))
    try:
        return register(scan, codes, sheet.layout)
    except InputError:
        if codes and capture.sheet is None:
            raise
        return as_scanned(scan, capture.quarter_turns)


def _earlier(capture: Capture, sheet: Sheet | None, registration: Registration) -> Any:
    """The scans of the same sheet that this one is to be compared with. A person's word needs no such check."""
    if sheet is None or capture.sheet_id or not registration.anchors:
        return Capture.objects.none()
    rows = Capture.objects.filter(sheet=sheet, coded=sheet, part=0, state__in=[*UNDECIDED, CaptureState.ACCEPTED])
    return rows.exclude(pk=capture.pk).select_related("preview", "sheet")


def _compare(earlier: Capture, small: Grey, checks: list[Message]) -> Message | None:
    assert earlier.sheet
    if not same_writing(images.preview_of(earlier), small, earlier.sheet.layout):
        return Message(
            "Sheet %(serial)s has already come back with other writing on it. It may have been printed twice, and "
            "written by two people.",
            {"serial": str(earlier.sheet)},
        )
    if (again := Message("This sheet has been scanned before.")) not in checks:
        checks.append(again)
    return None


def _waiting_texts(capture: Capture) -> dict[int, str]:
    rows = Assignment.objects.exclude(state=AssignmentState.CANCELLED).filter(kind=TextKind.TEXT)
    rows = rows.filter(scribe__site=capture.site_id) if capture.site_id else rows
    # A sheet may have both ink and a scan, so one that came back lately the other way may be meant too.
    recent = rows.exclude(state__in=OUTSTANDING).order_by("-submitted_on").values_list("prompt_page", flat=True)[:500]
    wanted = {*rows.filter(state__in=OUTSTANDING).values_list("prompt_page", flat=True), *recent}
    return {
        page.pk: " ".join(token.text for token in page.prompt.tokens)
        for page in PromptPage.objects.filter(pk__in=wanted)
    }


def _file_under(capture: Capture, sheet: Sheet | None, assignment: Assignment | None, reason: Message | None) -> None:
    by_hand, owner = capture.sheet_id is not None, assignment or (capture.coded and capture.coded.assignment)
    if owner and owner.scribe.state == ScribeState.ERASED:
        move(None, capture, "discarded")
        enqueue("intake.shred", capture)
        return
    if assignment and assignment.state == AssignmentState.CANCELLED:
        reason = Message("The assignment of sheet %(serial)s was cancelled.", {"serial": str(sheet)})
    elif assignment and assignment.sheet != sheet and not by_hand:
        reason = Message("Sheet %(serial)s has been replaced by a new one.", {"serial": str(sheet)})
    capture.reason = msgspec.to_builtins(reason)
    if reason in _NEEDS_NO_ONE:
        move(None, capture, "discarded")
    elif not by_hand and _seen_before(capture, None if reason else assignment):
        capture.reason = None
        move(None, capture, "repeated")
    elif reason or not assignment:
        capture.sheet = None
        move(None, capture, "unmatched")
    else:
        capture.sheet, capture.assignment, capture.site_id = sheet, assignment, assignment.scribe.site_id
        _hand_in(capture, assignment)


def _hand_in(capture: Capture, assignment: Assignment) -> None:
    if capture.rivals().filter(state=CaptureState.ACCEPTED).exists():
        move(None, capture, "superseded")
        return
    freeze_texts(Assignment.objects.filter(pk=assignment.pk))
    if assignment.state in OUTSTANDING and not capture.part:
        move(None, assignment, "submitted")
    if assignment.kind != TextKind.PERSONAL:
        move(None, capture, "matched", assignment=assignment.pk)
        enqueue("truth.segment", capture, follows=True)
        return
    move(None, capture, "filed")  # no reviewer may see it, and no release takes it
    if assignment.state == AssignmentState.SUBMITTED:
        move(None, assignment, "accepted")


def _seen_before(capture: Capture, assignment: Assignment | None) -> bool:
    """Whether the very same picture has already been dealt with, at the site that this one is bound for."""
    site_id = assignment.scribe.site_id if assignment else capture.site_id
    same = Capture.objects.filter(original=capture.original_id, site=site_id).exclude(pk=capture.pk)
    if assignment:  # one that a wrong sender left in triage must not hold this one up
        same = same.exclude(state=CaptureState.UNMATCHED, coded=None)
    return same.exclude(state__in=[CaptureState.RECEIVED, CaptureState.UNREADABLE, CaptureState.REPEAT]).exists()
