"""Deciding on a page, with all that follows for its assignment, its scribe and their pay."""

from collections.abc import Sequence
from decimal import Decimal
from typing import cast

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from annotation.review import queues
from annotation.review.models import Claim, Legibility, Outcome, Review, Spot
from annotation.truth import verification
from annotation.truth.models import Version
from collection.campaigns.models import Kind
from collection.core.access import Role, require
from collection.core.audit import move
from collection.core.errors import Refused
from collection.core.jobs import enqueue
from collection.core.models import User
from collection.intake.models import UNDECIDED, Capture, CaptureState
from collection.intake.services import lock
from collection.kits.models import Assignment, AssignmentState, Fault
from collection.kits.services import leave
from collection.kits.sheets import issue_sheet
from collection.pay.services import enter_penalty, settle
from collection.scribes.models import Screening, Scribe
from collection.scribes.services import set_screening
from handwriting.page import Page, Status


@transaction.atomic
def review(
    user: User,
    capture: Capture,
    *,
    outcome: str,
    reason: str = "",
    version: int | None = None,
    faults: Sequence[str] = (),
    legibility: str = "",
    penalty: Decimal | None = None,
    remove_scribe: bool = False,
    **observed: str,
) -> Review:
    """`version` is the number of the one that the reviewer saw: if there is a newer one, nothing is decided.

    `observed` are the conditions as they were seen.
    """
    require(user, Role.REVIEWER)
    if (outcome != Outcome.ACCEPT or penalty or remove_scribe) and not (reason.strip() or faults):
        raise Refused(_("Say what is wrong, so that it can be put right."), "reason")
    if outcome == Outcome.ACCEPT and legibility == Legibility.UNREADABLE:
        raise Refused(_("A page that cannot be read is written again or rejected."), "legibility")
    owner = Capture.objects.visible_to(user).filter(pk=capture.pk).values_list("assignment__scribe", flat=True).first()
    scribe = Scribe.objects.all().locked(owner) if owner else None  # first, as whoever cancels their kits does
    capture = lock(capture, user)
    move(user, capture, "accepted" if outcome == Outcome.ACCEPT else "returned", outcome=outcome)
    latest, assignment = capture.versions.latest("number"), cast(Assignment, capture.assignment)
    if version not in (None, latest.number) or scribe is None:
        raise Refused(_("Someone else has just changed this page. Look at it again."))
    if outcome == Outcome.ACCEPT:
        assignment.observed |= {name: seen for name, seen in observed.items() if seen}
        assignment.observed = {
            name: seen for name, seen in assignment.observed.items() if seen != getattr(assignment, name)
        }
        assignment.save()
        _count(user, capture, assignment, latest)
    if assignment.state == AssignmentState.SUBMITTED and not capture.part:
        assignment.note, assignment.faults = ("", []) if outcome == Outcome.ACCEPT else (reason, list(faults))
        _decide(user, assignment, outcome)
    if assignment.kind == Kind.SAMPLE and outcome in (Outcome.ACCEPT, Outcome.REJECT):
        set_screening(user, scribe, Screening.PASSED if outcome == Outcome.ACCEPT else Screening.FAILED)
    said = reason or ". ".join(str(Fault(fault).label) for fault in faults)
    if penalty:
        enter_penalty(user, scribe, penalty, said, assignment)
    if remove_scribe:
        leave(user, scribe, "removed", said)
    details = {
        "reason": reason,
        "faults": list(faults),
        "legibility": legibility,
        "seconds": queues.release(user, capture),
    }
    return Review.objects.create(capture=capture, version=latest, reviewer=user, outcome=outcome, **details)


def _count(user: User, capture: Capture, assignment: Assignment, latest: Version) -> None:
    for other in capture.rivals().select_for_update(no_key=True).filter(state__in=UNDECIDED):
        move(user, other, "superseded")
    verification.queue(user, capture, assignment.kit.campaign, latest.page)
    enqueue("truth.index", capture)
    enqueue("intake.render", capture)


def _decide(user: User, assignment: Assignment, outcome: str) -> None:
    """A bad scan is the site's fault, so the scribe is paid for it."""
    settle(user, assignment, earned=outcome in (Outcome.ACCEPT, Outcome.RESCAN))
    others = assignment.captures.select_for_update(no_key=True)
    if outcome == Outcome.ACCEPT:
        move(user, assignment, "accepted")
    elif outcome == Outcome.RESCAN:
        if not others.filter(state__in=UNDECIDED, part=0).exists():  # or else a new scan has come already
            move(user, assignment, "rescan_asked")
    else:
        for other in others.filter(state__in=[*UNDECIDED, CaptureState.ACCEPTED]):
            if other.state == CaptureState.ACCEPTED:
                _take_back(user, other)
            move(user, other, "superseded")
        move(user, assignment, "rewrite_asked" if outcome == Outcome.REWRITE else "rejected")
        if outcome == Outcome.REWRITE:
            issue_sheet(assignment)


@transaction.atomic
def accept_all(user: User, *, captures: Sequence[Capture], legibility: str = "") -> list[Review]:
    """From a contact sheet: all of them, or none if one cannot be."""
    return [review(user, capture, outcome=Outcome.ACCEPT, legibility=legibility) for capture in captures]


def is_clean(capture: Capture, page: Page) -> bool:
    """Whether the machine found nothing that bears on accepting it. Doubtful outlines are for verification."""
    departs = page.prompt is not None and any(word.status in (Status.TYPO, Status.EXTRA) for word in page.words)
    return not (capture.checks or page.findings or page.skipped or departs)


@transaction.atomic
def reopen(user: User, capture: Capture) -> Capture:
    """Take an acceptance back. Releases that hold the page stay so, and its pay waits for the next decision."""
    require(user, Role.REVIEWER)
    capture = lock(capture, user)
    if capture.assignment and capture.assignment.kind == Kind.PERSONAL:
        raise Refused(_("A page of personal details is not reviewed."))
    _take_back(user, capture)
    assignment = cast(Assignment, capture.assignment)
    if not capture.part and not assignment.captures.filter(state=CaptureState.ACCEPTED, part=0).exists():
        move(user, assignment, "reopened")
    return capture


def _take_back(user: User, capture: Capture) -> None:
    move(user, capture, "reopened")
    capture.samples.all().delete()


def shred_reviews(captures: QuerySet[Capture]) -> None:
    for model in (Review, Spot, Claim):
        model._default_manager.filter(capture__in=captures).delete()
