"""Which accepted pages a person must verify, and what a pass does."""

import hashlib

from django.db import transaction
from django.utils.translation import gettext as _

from annotation.truth import drafts
from annotation.truth.models import Origin, Truth, TruthState
from annotation.truth.services import add_version, editable
from collection.campaigns.models import UNRELEASED, Campaign, Verification
from collection.core.access import QC, require
from collection.core.audit import move
from collection.core.errors import Refused
from collection.core.models import User
from collection.intake.models import Capture, CaptureState
from collection.intake.services import lock
from handwriting.page import Page


def queue(user: User | None, capture: Capture, campaign: Campaign, page: Page) -> None:
    """For a page that has been accepted. The caller holds its lock."""
    drawn = hashlib.sha256(f"{campaign.pk} {capture.pk}".encode()).digest()
    wanted: dict[str, bool] = {
        Verification.SAMPLE: int.from_bytes(drawn) % 100 < campaign.sample_share,
        Verification.DOUBTFUL: any(word.doubtful for word in page.words),
        Verification.DOUBLE: True,
    }
    truth = Truth.objects.get(capture=capture)
    released = capture.assignment is not None and capture.assignment.kind not in UNRELEASED
    if released and wanted.get(campaign.verification) and truth.state == TruthState.OPEN:
        move(user, truth, "queued")


@transaction.atomic
def verify(user: User, capture: Capture, *, seconds: float = 0, prefer: str = "") -> Truth:
    """Save, and vouch for the page: for all its words, unless the campaign asks only for the doubtful ones."""
    capture = editable(user, capture)
    if capture.state != CaptureState.ACCEPTED or capture.assignment is None:
        raise Refused(_("A page is verified after a reviewer has accepted it."))
    truth, policy = Truth.objects.get(capture=capture), capture.assignment.kit.campaign.verification
    if truth.state == TruthState.SECOND and truth.first_pass_by == user:
        raise Refused(_("The second pass must be by someone else."))
    page = drafts.save(user, capture, prefer=prefer).page
    if policy != Verification.DOUBTFUL:
        for word in page.words:
            word.vouched_by = "person"
    elif left := sum(word.doubtful for word in page.words):
        raise Refused(_("Doubtful words still to confirm or correct: %(count)s.") % {"count": left})
    add_version(capture, page, user, seconds=seconds, origin=Origin.PASS)
    first = truth.state != TruthState.SECOND
    truth.first_pass_by = user if first else truth.first_pass_by
    move(user, truth, "passed_once" if first and policy == Verification.DOUBLE else "verified")
    return truth


@transaction.atomic
def unverify(user: User, capture: Capture) -> Capture:
    require(user, *QC)
    capture = lock(capture, user)
    if (truth := Truth.objects.filter(capture=capture).first()) is None:
        raise Refused(
            _("This cannot be done, because its state is now: %(state)s.") % {"state": capture.get_state_display()}
        )
    move(user, truth, "reopened")
    return capture
