"""What people do with uploads and their pages. What workers do is in `tasks`."""

from collections.abc import Sequence
from typing import BinaryIO, cast

import msgspec
from django.core.files import File
from django.db import transaction
from django.utils.translation import gettext as _

from collection.core.access import Role, require
from collection.core.audit import move, record
from collection.core.errors import Refused
from collection.core.files import store
from collection.core.jobs import enqueue
from collection.core.models import User
from collection.intake.models import UNDECIDED, Capture, FileState, Upload, UploadedFile
from collection.kits.models import Assignment, AssignmentState, Sheet
from handwriting.errors import InputError, Message
from handwriting.forms.codes import clean_serial
from handwriting.scans.files import identify
from handwriting.text.reading import clean_text


def receive(user: User, files: Sequence[File]) -> Upload:
    """Every file is safely stored when this returns. No decoder has seen one: that is for workers."""
    require(user, Role.COORDINATOR)
    if not files:
        raise Refused(_("Choose at least one file."), "files")
    rows = [_stored(file) for file in files]
    with transaction.atomic():
        upload = Upload.objects.create(site=user.site, uploader=user)
        for row in rows:
            row.upload = upload
            row.save()
            if row.state == FileState.WAITING:
                enqueue("intake.split", row)
        record(user, "upload.received", upload, files=len(rows))
    return upload


@transaction.atomic
def attach(
    user: User, capture: Capture, *, assignment: Assignment | None = None, serial: str = "", quarter_turns: int = 0
) -> Capture:
    """Say by hand whose page this is: by its assignment, or by the serial that is printed on it."""
    require(user, Role.COORDINATOR)
    if bool(serial) == bool(assignment):
        raise Refused(_("Either type the serial or choose the assignment."), "serial")
    assignment = Assignment.objects.all().locked_for(user, assignment or _sheet_of(user, serial).assignment)
    if assignment.state in (AssignmentState.ACCEPTED, AssignmentState.CANCELLED):
        raise Refused(_("That assignment takes no more scans: %(state)s.") % {"state": assignment.get_state_display()})
    capture = Capture.objects.all().locked_for(user, capture)
    capture.sheet, capture.quarter_turns, capture.reason = assignment.sheet, quarter_turns, None
    move(user, capture, "attached", assignment=assignment.pk)
    enqueue("intake.match", capture)
    return capture


@transaction.atomic
def detach(user: User, capture: Capture) -> Capture:
    """Undo a match, for a page that is under the wrong assignment or the wrong way up."""
    require(user, Role.COORDINATOR, Role.REVIEWER)
    capture = lock(capture, user)
    send_to_triage(user, capture, Message("A person took this page from its assignment."))
    return capture


def send_to_triage(user: User | None, capture: Capture, reason: Message) -> None:
    """The caller holds the lock."""
    assignment = capture.assignment
    _unmatch(user, capture, "detached", reason)
    if assignment and not assignment.captures.filter(state__in=UNDECIDED).exists():
        move(user, assignment, "withdrawn")


@transaction.atomic
def discard(user: User, capture: Capture) -> Capture:
    """Its file is kept."""
    require(user, Role.COORDINATOR)
    capture = lock(capture, user)
    move(user, capture, "discarded")
    return capture


@transaction.atomic
def restore(user: User, capture: Capture) -> Capture:
    """Bring a page that was set aside back to triage, from where it can be attached."""
    require(user, Role.COORDINATOR)
    capture = lock(capture, user)
    _unmatch(user, capture, "restored", Message("A person brought this page back."))
    return capture


def lock(capture: Capture, user: User | None = None) -> Capture:
    """The capture as it is now. Its assignment is always locked first, so that two of its scans cannot deadlock."""
    rows = Capture.objects.visible_to(user) if user else Capture.objects.all()
    assignment_id = rows.filter(pk=capture.pk).values_list("assignment", flat=True).first()
    assignment = Assignment.objects.all().locked(assignment_id) if assignment_id else None
    capture = rows.locked(capture.pk)
    if capture.assignment_id != assignment_id:
        raise Refused(_("Someone else has just changed this page. Look at it again."))
    capture.assignment = assignment
    return capture


def _unmatch(user: User | None, capture: Capture, event: str, reason: Message) -> None:
    was = capture.assignment_id
    capture.sheet = capture.assignment = capture.image = None
    capture.reason = msgspec.to_builtins(reason)
    move(user, capture, event, assignment=was)


def _stored(file: File) -> UploadedFile:
    name = clean_text(file.name or "")[-255:]
    try:
        suffix = identify(cast(BinaryIO, file)).suffix
    except InputError as error:
        return UploadedFile(name=name, state=FileState.REFUSED, reason=msgspec.to_builtins(error.message))
    return UploadedFile(name=name, stored=store(file, suffix))


def _sheet_of(user: User, typed: str) -> Sheet:
    serial = clean_serial(typed)
    if serial is None:
        raise Refused(_("This is not a valid serial. Check each character."), "serial")
    sheet = Sheet.objects.visible_to(user).filter(serial=serial).first()
    if sheet is None:
        raise Refused(_("No sheet of your site has this serial."), "serial")
    if sheet.void:
        raise Refused(_("That sheet was sent back to be written again, and a new one has replaced it."), "serial")
    return sheet
