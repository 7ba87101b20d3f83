"""Editing a page. Each operation is kept at once in the person's own draft, and saving makes that a version."""

from typing import NamedTuple, cast

import msgspec
from django.db import IntegrityError, transaction
from django.utils.translation import gettext as _

from annotation.truth.models import Draft, Origin, Version
from annotation.truth.services import add_version, check_editable, editable, model_of, surface_of
from collection.core.access import QC, require
from collection.core.errors import Refused, translated
from collection.core.models import User
from collection.intake.models import Capture
from collection.kits.models import Assignment
from handwriting.editing.apply import apply
from handwriting.editing.changes import merged, patch_between
from handwriting.editing.operations import Operation, Patch
from handwriting.errors import InputError
from handwriting.page import Page


class Conflict(Refused):
    code = "conflict"


class OutOfStep(Refused):
    code = "out_of_step"


class Opened(NamedTuple):
    page: Page
    base: int  # the number of the version that it started from
    step: int


def opened(user: User, capture: Capture) -> Opened:
    """The person's draft, or else the latest version."""
    if draft := _draft(user, capture):
        return Opened(draft.page, draft.base.number, draft.step)
    if (latest := capture.versions.last()) is None:
        raise Refused(
            _("This cannot be done, because its state is now: %(state)s.") % {"state": capture.get_state_display()}
        )
    return Opened(latest.page, latest.number, 0)


def edit(
    user: User, capture: Capture, operation: Operation, *, base: int | None = None, step: int | None = None
) -> tuple[int, Patch]:
    """The draft's new step, and what changed. With `step`, an operation that is sent twice is done once."""
    require(user, *QC)
    check_editable(capture)
    draft = _draft(user, capture)
    start = draft.base if draft else capture.versions.filter(**{"number": base} if base else {}).last()
    done = draft.step if draft else 0
    if start is None or step not in (None, done + 1):
        raise OutOfStep(_("The draft has changed in another window."))
    before = (draft or start).page
    try:
        after = applied(capture, before, operation)
    except InputError as error:
        raise Refused(translated(error.message), "operation") from error
    values = {"content": msgspec.json.encode(after).decode(), "step": done + 1}
    try:
        with transaction.atomic():
            kept = (
                Draft.objects.filter(pk=draft.pk, step=done).update(**values)
                if draft
                else Draft.objects.create(capture=capture, author=user, base=start, **values)
            )
    except IntegrityError:
        kept = 0
    if not kept:
        raise OutOfStep(_("The draft has changed in another window."))
    return done + 1, patch_between(before, after)


def applied(capture: Capture, page: Page, operation: Operation) -> Page:
    campaign = Assignment.objects.filter(pk=capture.assignment_id or 0).values_list("campaign", flat=True).get()
    return apply(page, surface_of(capture), operation, model_of(campaign))


@transaction.atomic
def save(user: User, capture: Capture, *, seconds: float = 0, prefer: str = "") -> Version:
    """Changes to different lines are joined. Where two people changed one line, `prefer` says "mine" or "theirs"."""
    capture = editable(user, capture)
    draft, latest = _draft(user, capture), cast(Version, capture.versions.last())
    if draft is None:
        return latest
    page = mine = draft.page
    if latest != draft.base:
        page, clashes = merged(draft.base.page, mine, latest.page, prefer_mine=prefer != "theirs")
        if clashes and not prefer:
            said = _(
                "%(name)s has saved changes to the same lines. Choose whose to keep: the others stay in the history."
            )
            raise Conflict(said % {"name": latest.author or _("Warraq")})
        if clashes:
            add_version(capture, mine, user, parent=draft.base, origin=Origin.SET_ASIDE)
    draft.delete()
    unchanged = page == latest.page and latest == capture.versions.defer("content").last()
    return latest if unchanged else add_version(capture, page, user, parent=latest, seconds=seconds)


def discard(user: User, capture: Capture) -> None:
    require(user, *QC)
    Draft.objects.filter(capture=capture, author=user).delete()


def _draft(user: User, capture: Capture) -> Draft | None:
    return Draft.objects.filter(capture=capture, author=user).select_related("base").defer("base__content").first()
