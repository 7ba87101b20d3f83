import numpy as np
import pytest
from django.core.files.base import ContentFile
from django.utils import timezone

from collection.core import jobs
from collection.core.errors import Refused, translated
from collection.core.models import Job
from collection.intake import services
from collection.intake.models import Capture
from collection.kits.printing import kit_page
from collection.kits.services import cancel_kit
from handwriting.forms.codes import Kind
from handwriting.simulate.sheet import blank_sheet
from tests.support.paper import encoded
from tests.support.world import fresh


def without_codes(grey):
    return grey[len(grey) // 11 : -len(grey) // 8]


def test_bad_files_are_refused_by_name_and_the_rest_go_through(world):
    first, second = world.assign()
    good = encoded([world.written(second), np.rot90(world.written(first), 2).copy()], "TIFF")
    jpeg = encoded(world.written(first), "JPEG")
    files = {"empty.tif": b"", "cut.tif": good[:-9000], "cut.jpg": jpeg[:9000], "notes.png": b"words", "good.tif": good}
    captures = world.upload(*(ContentFile(data, name) for name, data in files.items()))
    receipt = {file.name: translated(file.reason) for file in world.last_upload.files.all()}
    causes = {"empty.tif": "empty", "cut.tif": "cut short", "cut.jpg": "cut short", "notes.png": "not an image"}
    assert all(cause in receipt[name] for name, cause in causes.items()) and receipt["good.tif"] == ""
    assert [(capture.assignment, capture.state) for capture in captures] == [(second, "ready"), (first, "ready")]
    assert not any(capture.versions.get().page.skipped for capture in captures)
    assert fresh(first).state == "submitted" and not world.last_upload.busy


def test_the_original_is_kept_to_the_byte_and_sending_it_again_changes_nothing(world):
    assignment = world.assign()[0]
    data = encoded(world.written(assignment), "PNG")
    first, again = world.upload(ContentFile(data, "a.png"), ContentFile(data, "b.png"))
    assert (first.state, again.state, assignment.captures.count()) == ("ready", "repeat", 1)
    with first.original.open() as file:
        assert file.read() == data


def test_a_page_that_cannot_be_filed_says_why(world):
    ours, theirs = world.assign()[0], world.assign(world.new_scribe(world.other_site))[0]
    cancelled = world.assign(world.new_scribe())[0]
    cancel_kit(world.coordinator, cancelled.kit)
    pictures = {
        "No code": without_codes(world.written(ours)),
        "printed prompt": blank_sheet(kit_page(ours), 150, kind=Kind.PROMPT),
        "not that of any sheet of this site": world.written(theirs),
        "cancelled": world.written(cancelled),
    }
    for cause, capture in zip(pictures, world.upload(*pictures.values()), strict=True):
        assert capture.state == "unmatched" and cause in translated(capture.reason)
    assert fresh(theirs).state == fresh(ours).state == "assigned"


def test_a_page_with_no_code_is_attached_turned_and_can_be_moved_again(world):
    right, wrong = world.assign()
    (capture,) = world.upload(np.rot90(without_codes(world.written(right))).copy())
    services.attach(world.coordinator, capture, assignment=wrong, quarter_turns=1)
    world.work()
    assert [finding.kind for finding in capture.versions.last().page.findings] == ["wrong_prompt"]
    services.detach(world.reviewer, capture)
    assert fresh(wrong).state == "assigned"
    services.attach(world.coordinator, capture, serial=right.sheet.serial.lower(), quarter_turns=1)
    world.work()
    first, second = capture.versions.all()
    assert second.parent == first and not second.page.skipped
    assert (fresh(capture).state, fresh(right).state) == ("ready", "submitted")


def test_another_sites_serial_cannot_be_typed_in(world):
    theirs = world.assign(world.new_scribe(world.other_site))[0]
    (capture,) = world.upload(world.written(theirs))
    with pytest.raises(Refused, match="No sheet of your site"):
        services.attach(world.coordinator, capture, serial=theirs.sheet.serial)


def test_a_discarded_page_can_be_brought_back(world):
    (capture,) = world.upload(world.written(world.assign()[0])[200:900])
    assert services.discard(world.coordinator, capture).state == "discarded"
    assert services.restore(world.coordinator, capture).state == "unmatched"


def test_running_every_job_again_changes_nothing(world):
    (capture,) = world.upload(world.written(world.assign()[0]))
    Job.objects.update(state="queued", due=timezone.now())
    world.work()
    assert (Capture.objects.get().state, capture.versions.count(), Job.objects.count()) == ("ready", 1, 3)


def test_a_page_whose_job_gave_up_is_marked_and_recovers_on_a_retry(world, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(jobs, "ATTEMPTS", 1)
        patch.setattr("collection.intake.matching.read_codes", lambda grey: 1 / 0)
        (capture,) = world.upload(world.written(world.assign()[0]))
    assert capture.state == "unreadable" and not world.last_upload.busy
    jobs.retry(world.coordinator, Job.objects.get(state="failed"))
    world.work()
    assert fresh(capture).state == "ready"


def test_a_page_that_cannot_be_segmented_goes_to_triage(world, monkeypatch):
    monkeypatch.setattr(jobs, "ATTEMPTS", 1)
    monkeypatch.setattr("annotation.truth.tasks.read_scan", lambda *arguments, **options: 1 / 0)
    assignment = world.assign()[0]
    (capture,) = world.upload(world.written(assignment))
    assert (capture.state, fresh(assignment).state, world.last_upload.busy) == ("unmatched", "assigned", False)
