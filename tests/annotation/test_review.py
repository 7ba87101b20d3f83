import pytest
from django.db import IntegrityError

from annotation.review.services import reopen, review
from collection.core.errors import Refused, translated
from collection.intake.models import Capture
from collection.kits.printing import download
from tests.support.paper import printed_sheets
from tests.support.world import fresh


def test_only_one_scan_of_an_assignment_counts(world):
    assignment = world.assign()[0]
    first, second = world.upload(world.written(assignment), world.written(assignment, seed=2))
    review(world.reviewer, second, outcome="accept")
    (late,) = world.upload(world.written(assignment, seed=3))
    assert [fresh(row).state for row in (first, second, late, assignment)] == [
        "superseded",
        "accepted",
        "superseded",
        "accepted",
    ]
    with pytest.raises(Refused):
        review(world.reviewer, second, outcome="rewrite", reason="Too late.")
    with pytest.raises(IntegrityError):
        Capture.objects.filter(pk=first.pk).update(state="accepted")


def test_a_rescan_keeps_the_sheet(world):
    assignment = world.assign()[0]
    (capture,) = world.upload(world.written(assignment))
    with pytest.raises(Refused, match="Say what is wrong"):
        review(world.reviewer, capture, outcome="rescan")
    review(world.reviewer, capture, outcome="rescan", reason="Blurred.")
    assert fresh(assignment).state == "rescan"
    (again,) = world.upload(world.written(assignment, seed=2))
    assert (again.sheet, again.state, fresh(assignment).state) == (capture.sheet, "ready", "submitted")


def test_a_rewrite_makes_a_new_sheet_and_tells_the_scribe_why(world, client):
    assignment, other = world.assign()
    old_sheet_again = world.written(assignment, seed=2)
    capture, _ = world.upload(world.written(assignment), world.written(other))
    review(world.reviewer, capture, outcome="rewrite", reason="A line is missing.")
    assert fresh(assignment).sheet != capture.sheet
    assert len(printed_sheets(download(world.scribe.account, assignment.kit).getvalue(), 20)) == 1
    client.force_login(world.scribe.account)
    assert "A line is missing." in client.get("/").text
    assert "replaced by a new one" in translated(world.upload(old_sheet_again)[0].reason)


def test_a_decision_on_an_older_version_changes_nothing(world):
    (capture,) = world.upload(world.written(world.assign()[0]))
    with pytest.raises(Refused, match="just changed"):
        review(world.reviewer, capture, outcome="accept", version=0)
    assert fresh(capture).state == "ready" and not capture.reviews.exists()


def test_an_acceptance_can_be_taken_back(world):
    capture = reopen(world.reviewer, world.accepted(world.assign()[0]))
    assert (capture.state, fresh(capture.assignment).state) == ("ready", "submitted")


def test_the_review_screen_marks_a_skipped_word(world, client):
    (capture,) = world.upload(world.written(world.assign()[0], skipping=[1]))
    client.force_login(world.reviewer)
    assert '<span class="missing" data-token="t2">الوراق</span>' in client.get(f"/pages/{capture.pk}/").text
