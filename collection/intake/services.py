"""What people do with uploads and their pages. What workers do is in `tasks`."""

from collections.abc import Sequence
from functools import partial
from itertools import chain
from typing import BinaryIO, cast

import msgspec
from django.core.files import File
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from collection.core.access import Role, require
from collection.core.audit import move, record
from collection.core.errors import Refused
from collection.core.files import digests_of, forget, store
from collection.core.jobs import enqueue
from collection.core.models import User
from collection.intake.models import UNDECIDED, Capture, CaptureState, FileState, Transfer, Upload, UploadedFile
from collection.kits.models import Assignment, AssignmentState, Sheet
from collection.scribes.models import ScribeState
from handwriting.archives import is_zip
from handwriting.errors import InputError, Message
from handwriting.forms.codes import clean_serial
from handwriting.ink import files as inks
from handwriting.scans.files import identify
from handwriting.text.reading import clean_text

DISCARDS = {
    "blank": Message("It is blank."),
    "print": Message("It is a prompt or a cover, with no handwriting."),
    "foreign": Message("It is not a page of this collection."),
    "repeat": Message("There is a better scan of it."),
    "unusable": Message("The picture cannot be used, and the sheet will be scanned again."),
}


def receive(user: User, files: Sequence[File], assignment: Assignment | None = None) -> Upload:
    """Every file is safely stored when this returns. No decoder has seen one: that is for workers."""
    require(user, Role.COORDINATOR, Role.SCRIBE)
    if not files:
        raise Refused(_("Choose at least one file."), "files")
    rows = [stored_file(file) for file in files]
    with transaction.atomic():
        upload = open_upload(user)
        for row in rows:
            row.assignment = assignment
            add_file(upload, row)
    return upload


@transaction.atomic
def open_upload(user: User) -> Upload:
    require(user, Role.COORDINATOR, Role.SCRIBE)
    if (
        user.role == Role.SCRIBE
        and not Assignment.objects.visible_to(user).exclude(scribe__state=ScribeState.ERASING).exists()
    ):
        raise Refused(_("You have no kit to hand in."))
    upload = Upload.objects.create(site=user.site, uploader=user)
    record(user, "upload.received", upload)
    return upload


def stored_file(file: File, depth: int = 0, size: int | None = None) -> UploadedFile:
    """Its row, not yet saved. A file that is neither a scan, ink nor a zip is not kept."""
    file.size = file.size if size is None else size  # a temporary file has no name to ask by
    row = UploadedFile(name=clean_text(file.name or "")[-255:], depth=depth, size=file.size)
    try:
        row.stored = store(file, _suffix(file))
        row.sha256 = row.stored.sha256
    except InputError as error:
        row.sha256 = digests_of(file)[0]
        row.state, row.reason = FileState.REFUSED, msgspec.to_builtins(error.message)
    return row


def add_file(upload: Upload, row: UploadedFile) -> None:
    row.upload = upload
    row.save()
    if row.state == FileState.WAITING:
        enqueue("intake.split", row)


@transaction.atomic
def attach(
    user: User,
    capture: Capture,
    *,
    assignment: Assignment | None = None,
    serial: str = "",
    quarter_turns: int = 0,
    corners: Sequence[Sequence[float]] | None = None,
    continues: bool = False,
) -> Capture:
    """Say by hand whose page this is: by its assignment, or by the serial that is printed on it.

    `corners` are the paper's in the preview, as shares of its width and height, clockwise from the preview's top left.
    A page that `continues` is kept after the assignment's first, and is no rival to it.
    """
    require(user, Role.COORDINATOR)
    if bool(serial) == bool(assignment):
        raise Refused(_("Either type the serial or choose the assignment."), "serial")
    assignment = Assignment.objects.all().locked_for(user, assignment or _assignment_of(user, serial))
    capture = Capture.objects.all().locked_for(user, capture)
    capture.part = 0
    if continues:
        parts = assignment.captures.filter(medium=capture.medium, state__in=[*UNDECIDED, CaptureState.ACCEPTED])
        waiting = assignment.sheet.captures.filter(state=CaptureState.RECEIVED)
        capture.part = max([0, *parts.values_list("part", flat=True), *waiting.values_list("part", flat=True)]) + 1
    _take_back(user, assignment, capture)
    own = capture.coded
    if own and own.spare_of_id and own.assignment_id in (None, assignment.pk):
        own.assignment = assignment
        own.save()
    capture.sheet = own if own and own.assignment_id == assignment.pk else assignment.sheet
    capture.quarter_turns, capture.reason = quarter_turns, None
    capture.corners = corners and {"points": list(corners), "printed": bool(serial)}
    move(user, capture, "attached", assignment=assignment.pk)
    enqueue("intake.match", capture)
    return capture


def _take_back(user: User, assignment: Assignment, capture: Capture) -> None:
    """A page that was written before its assignment was cancelled is still owed its review and its pay."""
    if assignment.captures.filter(state=CaptureState.ACCEPTED, medium=capture.medium, part=capture.part).exists():
        raise Refused(_("That assignment takes no more scans: %(state)s.") % {"state": assignment.get_state_display()})
    if assignment.state == AssignmentState.CANCELLED:
        again = assignment.scribe.assignments.filter(prompt_page=assignment.prompt_page_id).exclude(
            state=assignment.state
        )
        if assignment.scribe.state in (ScribeState.ERASING, ScribeState.ERASED) or again.exists():
            raise Refused(
                _("That assignment takes no more scans: %(state)s.") % {"state": assignment.get_state_display()}
            )
        move(user, assignment, "revived")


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
    waited_for = assignment and assignment.state == AssignmentState.SUBMITTED
    if assignment and waited_for and not assignment.captures.filter(state__in=UNDECIDED).exists():
        move(user, assignment, "withdrawn")


@transaction.atomic
def discard(user: User, capture: Capture, *, reason: str = "") -> Capture:
    """Its file is kept. `reason` is a key of DISCARDS."""
    require(user, Role.COORDINATOR)
    capture = lock(capture, user)
    if capture.state == CaptureState.RECEIVED:
        raise Refused(_("Someone else has just changed this page. Look at it again."))
    capture.reason = msgspec.to_builtins(DISCARDS[reason]) if reason else capture.reason
    move(user, capture, "discarded", reason=reason)
    return capture


@transaction.atomic
def restore(user: User, capture: Capture) -> Capture:
    """Bring a page that was set aside back to triage, from where it can be attached."""
    require(user, Role.COORDINATOR)
    capture = lock(capture, user)
    if capture.original_id is None:
        raise Refused(_("This page has no picture that could be read."))
    _unmatch(user, capture, "restored", Message("A person brought this page back."))
    return capture


@transaction.atomic
def undo(user: User, capture: Capture) -> Capture:
    """Take back an attachment or a discard, however far the workers have come with it."""
    require(user, Role.COORDINATOR)
    capture = lock(capture, user)
    if capture.state == CaptureState.RECEIVED and capture.sheet_id:
        _unmatch(user, capture, "recalled", Message("A person took this page from its assignment."))
        return capture
    return detach(user, capture) if capture.state in UNDECIDED else restore(user, capture)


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
    transaction.on_commit(partial(forget, [capture.image_id]))
    capture.sheet = capture.assignment = capture.image = capture.corners = None
    capture.reason = msgspec.to_builtins(reason)
    move(user, capture, event, assignment=was)


def _suffix(file: File) -> str:
    file.seek(0)
    head = file.read(inks.HEAD)
    if ink := inks.ink_format(head):
        inks.check_size(file.size)
        return ink.value
    return ".zip" if is_zip(head) and b"[Content_Types].xml" not in head else identify(cast(BinaryIO, file)).suffix


def _assignment_of(user: User, typed: str) -> Assignment:
    serial = clean_serial(typed)
    if serial is None:
        raise Refused(_("This is not a valid serial. Check each character."), "serial")
    sheet = Sheet.objects.visible_to(user).filter(serial=serial).first()
    if sheet is None:
        raise Refused(_("No sheet of your site has this serial."), "serial")
    if sheet.assignment is None:
        raise Refused(_("That is a spare sheet. Choose the assignment that was written on it."), "serial")
    if sheet.void:
        raise Refused(_("A new sheet has replaced that one. To use it all the same, choose its assignment."), "serial")
    return sheet.assignment


def shred(captures: QuerySet[Capture]) -> list[int | None]:
    """Empty these pages, their exact repeats, and the bundles and zips that they came in. Gives the files to `forget`.

    The rows stay, so that each receipt still accounts for every page.
    """
    originals = list(captures.exclude(original=None).values_list("original", flat=True))
    rows = Capture.objects.filter(
        pk__in=[
            *captures.values_list("pk", flat=True),
            *Capture.objects.filter(original__in=originals).values_list("pk", flat=True),
        ]
    )
    pictures = ("original", "thumbnail", "preview", "image")
    zips = Q(upload__in=rows.values("file__upload"), stored__suffix=".zip")
    files = UploadedFile.objects.filter(
        pk__in=list(UploadedFile.objects.filter(Q(pk__in=rows.values("file")) | zips).values_list("pk", flat=True))
    )
    unnamed = [*chain.from_iterable(rows.values_list(*pictures)), *files.values_list("stored", flat=True)]
    Transfer.objects.filter(file__in=files).delete()
    files.update(stored=None, name="-", sha256="")
    emptied = dict.fromkeys((*pictures, "registration", "corners", "sheet", "assignment", "coded"))
    reason = msgspec.to_builtins(Message("This page is of a scribe whose data is erased, so it is not kept."))
    rows.update(state=CaptureState.DISCARDED, reason=reason, checks=[], likely=[], **emptied)
    return unnamed
