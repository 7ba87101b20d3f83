from typing import cast

from django.db import transaction
from django.utils.translation import gettext as _

from annotation.review.models import Outcome, Review
from collection.core.access import Role, require
from collection.core.audit import move
from collection.core.errors import Refused
from collection.core.jobs import enqueue
from collection.core.models import User
from collection.intake.models import UNDECIDED, Capture, CaptureState
from collection.intake.services import lock
from collection.kits.models import Assignment
from collection.kits.services import issue_sheet


@transaction.atomic
def review(user: User, capture: Capture, *, outcome: str, reason: str = "", version: int | None = None) -> Review:
    """`version` is the number of the one that the reviewer saw: if there is a newer one, nothing is decided."""
    require(user, Role.REVIEWER)
    if outcome != Outcome.ACCEPT and not reason.strip():
        raise Refused(_("Say what is wrong, so that it can be put right."), "reason")
    capture = lock(capture, user)
    move(user, capture, "accepted" if outcome == Outcome.ACCEPT else "returned", outcome=outcome)
    latest = capture.versions.defer("content").latest("number")
    if version not in (None, latest.number):
        raise Refused(_("Someone else has just changed this page. Look at it again."))
    assignment = cast(Assignment, capture.assignment)
    others = list(assignment.captures.select_for_update(no_key=True).filter(state__in=UNDECIDED))
    assignment.note = "" if outcome == Outcome.ACCEPT else reason
    if outcome == Outcome.RESCAN:
        if not others:  # or else a new scan has come already
            move(user, assignment, "rescan_asked")
    else:
        for other in others:
            move(user, other, "superseded")
        if outcome == Outcome.REWRITE:
            move(user, assignment, "rewrite_asked")
            issue_sheet(assignment)
        else:
            move(user, assignment, "accepted")
            enqueue("intake.render", capture)
    return Review.objects.create(capture=capture, version=latest, reviewer=user, outcome=outcome, reason=reason)


@transaction.atomic
def reopen(user: User, capture: Capture) -> Capture:
    """Take an acceptance back. Releases that hold the page stay as they are."""
    require(user, Role.REVIEWER)
    capture = lock(capture, user)
    move(user, capture, "reopened")
    move(user, capture.assignment, "reopened")
    return capture


def next_to_review(user: User, after: int = 0) -> Capture | None:
    """The oldest waiting page after this one, or else the oldest of all."""
    waiting = Capture.objects.visible_to(user).filter(state=CaptureState.READY)
    return waiting.filter(pk__gt=after).first() or waiting.first()
