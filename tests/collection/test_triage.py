import base64
import io
from zipfile import ZipFile

import cv2
import numpy as np
import pytest
from django.core.files.base import ContentFile
from PIL import Image

from annotation.releases.services import make_release
from annotation.review.services import review
from collection.campaigns.services import change_campaign
from collection.core.models import StoredFile
from collection.intake import services
from collection.intake.candidates import proposals
from collection.intake.models import Capture
from collection.kits import services as kits
from collection.kits.printing import kit_page
from handwriting.formats.inkml import inkml_bytes
from handwriting.forms.kit import KitPage
from handwriting.ink.unipen import unipen_bytes
from handwriting.scans.resample import project
from handwriting.simulate.sheet import fill_sheet, simulated_ink
from handwriting.simulate.wear import photographed
from tests.support.paper import encoded
from tests.support.world import DPI, fresh


def zipped(name, files):
    with ZipFile(file := io.BytesIO(), "w") as archive:
        for own, data in files.items():
            archive.writestr(own, data)
    return ContentFile(file.getvalue(), name)


def ruled(grey):
    grey = grey.copy()
    grey[200:-200:55] = 120
    return grey


SPOILED = {
    "": lambda grey: grey,
    "resolution of 100 dpi": lambda grey: cv2.resize(grey, None, fx=2 / 3, fy=2 / 3, interpolation=cv2.INTER_AREA),
    "black and white": lambda grey: np.where(grey < 160, 0, 255).astype(np.uint8),
    "blurred": lambda grey: cv2.GaussianBlur(grey, (0, 0), 1.5),
    "cuts off": lambda grey: grey[:, : 5 * grey.shape[1] // 6],
    "has lines": ruled,
}


@pytest.mark.parametrize("said", SPOILED)
def test_each_fault_of_a_scan_is_named_and_a_good_one_has_none(world, said):
    change_campaign(world.manager, world.campaign, least_dpi=DPI)
    (capture,) = world.upload(ContentFile(encoded(SPOILED[said](world.written(world.assign()[0])), "PNG"), "a.png"))
    checks = world.rest(world.coordinator).get(f"/api/v1/captures/{capture.pk}/").json()["checks"]
    assert capture.state == "ready" and [said in check for check in checks] == [True] * bool(said), checks


def test_a_zip_of_zips_is_accounted_for_page_by_page_and_then_let_go(world):
    first, second = world.assign()
    back = np.full((1700, 1200), 245, np.uint8)
    inner = zipped("b.zip", {"feeder.tif": encoded([world.written(first), back], "TIFF"), "notes.txt": "Hello."})
    captures = world.upload(
        zipped(
            "day.zip",
            {"a/.DS_Store": "x", "a/b.zip": inner.read(), "a/صورة.jpg": encoded(world.written(second), "JPEG")},
        )
    )
    assert sorted(capture.state for capture in captures) == ["discarded", "ready", "ready"]
    files = {file.name: (file.state, file.stored) for file in world.last_upload.files.all()}
    assert files["day.zip/a/b.zip/notes.txt"] == ("refused", None) and files["day.zip/a/صورة.jpg"] == ("split", None)
    assert not StoredFile.objects.filter(suffix=".zip").exists()


def test_a_rescan_is_told_from_one_serial_written_by_two_people(world):
    assignment = world.assign(paper="lined")[0]
    photo = photographed(fill_sheet(kit_page(assignment), seed=2, dpi=DPI).grey, dpi=DPI, seed=3).grey
    first, again, other = world.upload(world.written(assignment), photo, world.written(assignment, hand=7))
    assert (first.state, again.state, other.state) == ("ready", "ready", "unmatched")
    assert "scanned before" in str(again.checks) and "two people" in other.reason["template"]


def test_dragged_corners_place_a_photograph_whose_codes_are_lost(world):
    assignment = world.assign()[0]
    clean = fill_sheet(kit_page(assignment), seed=2, dpi=DPI).grey
    clean[:150], clean[-190:] = 255, 255
    corners = np.array([(200, 150), (1900, 260), (1820, 1450), (130, 1380)], np.float32)
    height, width = clean.shape
    matrix = cv2.getPerspectiveTransform(
        np.array([(width, 0), (width, height), (0, height), (0, 0)], np.float32), corners
    )
    (capture,) = world.upload(cv2.warpPerspective(clean, matrix, (2000, 1600), borderValue=90))
    services.attach(
        world.coordinator,
        capture,
        serial=str(assignment.sheet),
        quarter_turns=1,
        corners=(corners / (2000, 1600)).tolist(),
    )
    world.work()
    registration, page = fresh(capture).registration, capture.versions.get().page
    assert np.allclose(
        project(np.array(registration["matrix"]) @ matrix, [(width / 2, 300)]) * width / registration["width"],
        (width / 2, 300),
        atol=4,
    )
    assert page.skipped == [] and page.findings == []
    assert services.undo(world.coordinator, capture).state == "unmatched" and fresh(assignment).state == "assigned"


def test_a_spare_sheet_goes_on_from_the_first_and_each_word_is_released_once(world):
    assignment = world.assign()[0]
    (spare,) = kits.make_spares(world.coordinator, site=world.site, count=1, paper_size="a4", paper="unlined")
    rest = fill_sheet(KitPage(assignment.prompt, spare.serial, spare.layout), seed=2, dpi=DPI, skipping=range(10)).grey
    first, second = world.upload(world.written(assignment, skipping=range(10, 20)), rest)
    assert "spare sheet" in second.reason["template"]
    services.attach(world.coordinator, second, assignment=assignment, continues=True)
    world.work()
    for capture in (first, second):
        review(world.reviewer, capture, outcome="accept")
    release = make_release(world.manager, campaign=world.campaign)
    world.work()
    assert [
        (page.name[-2:] == "-2", page.summary["counts"]["words"], page.summary["counts"]["missing"])
        for page in release.pages.order_by("name")
    ] == [(False, 10, 0), (True, 10, 0)]


def test_a_lost_sheet_that_turns_up_waits_for_a_person_who_may_use_it(world):
    assignment = world.assign()[0]
    old = world.written(assignment)
    kits.reprint(world.coordinator, assignment)
    (capture,) = world.upload(old)
    assert "replaced" in capture.reason["template"]
    services.attach(world.coordinator, capture, assignment=assignment)
    world.work()
    assert fresh(capture).state == "ready"


def test_a_folder_of_ink_is_proposed_to_its_assignments_and_counts_beside_a_scan(world):
    assignments = world.assign()
    world.assign(world.new_scribe(), pages=1)  # who holds one of the prompts too
    inks = [simulated_ink(own.prompt, seed=4) for own in assignments]
    captures = world.upload(
        ContentFile(unipen_bytes(inks[1]), "PAGE_001.dat"), ContentFile(inkml_bytes(inks[0]), "PAGE_002.xml")
    )
    assert [proposed for _, _, proposed in proposals(world.coordinator, captures)] == assignments[::-1]
    scan = world.accepted(assignments[0])
    services.attach(world.coordinator, captures[1], assignment=assignments[0])
    world.work()
    review(world.reviewer, captures[1], outcome="accept")
    assert set(assignments[0].captures.filter(state="accepted")) == {scan, captures[1]}
    page = captures[1].versions.get().page
    assert page.skipped == [] and sum(len(word.strokes) for word in page.words) == len(inks[0].strokes)


def test_a_scribe_can_hand_in_only_their_own_sheets_and_a_photos_place_is_not_released(world):
    own, others = world.assign()[0], world.assign(world.new_scribe())[0]
    exif = Image.Exif()
    exif.get_ifd(0x8825)[27] = b"Secret place"
    mine, theirs = world.upload(
        ContentFile(encoded(world.written(own), "JPEG", exif=exif), "a.jpg"),
        picture := world.written(others),
        by=world.scribe.account,
    )
    assert (mine.state, theirs.state, world.upload(picture)[0].state) == ("ready", "unmatched", "ready")
    review(world.reviewer, mine, outcome="accept")
    release = make_release(world.manager, campaign=world.campaign)
    world.work()
    assert b"Secret place" in mine.original.open().read()
    assert b"Secret place" not in world.rest(world.manager).get(f"/api/v1/releases/{release.pk}/download/").getvalue()


def test_a_transfer_goes_on_from_its_offset_and_refuses_any_other(world):
    rest, data = world.rest(world.coordinator), encoded(world.written(world.assign()[0]), "JPEG")
    tus = {"Tus-Resumable": "1.0.0"}
    start = tus | {
        "Upload-Length": str(len(data)),
        "Upload-Metadata": f"filename {base64.b64encode(b'a.jpg').decode()},fingerprint eA==",
    }

    def send(offset, piece):
        return rest.patch(
            address, piece, content_type="application/offset+octet-stream", headers=tus | {"Upload-Offset": str(offset)}
        )

    address = rest.post("/api/v1/transfers/", headers=start)["Location"]
    assert (send(0, data[:1000]).status_code, send(0, data[:1000]).status_code, send(1000, data).status_code) == (
        204,
        409,
        413,
    )
    again = rest.post("/api/v1/transfers/", headers=start)
    assert (again["Location"], again["Upload-Offset"], rest.head(address, headers=tus)["Upload-Offset"]) == (
        address,
        "1000",
        "1000",
    )
    assert (
        send(1000, data[1000:])["Upload-Offset"] == rest.head(address, headers=tus)["Upload-Offset"] == str(len(data))
    )
    world.work()
    assert Capture.objects.get().state == "ready"
    assert rest.post("/api/v1/transfers/", headers=tus | {"Upload-Length": "9" * 12}).status_code == 413
