import zipfile

from playwright.sync_api import expect

from handwriting.simulate.wear import scanned
from tests.support import kaldi
from tests.support.browser import downloaded, follow, send
from tests.support.paper import ARABIC, encoded, printed_sheets, written_on
from tests.support.rest import PASSWORD

ROWS = ARABIC.split("\n")


def test_the_whole_road(visitor, tmp_path):
    manager = visitor()
    send(manager, "Make the account", {"Username": "manager", "Password": PASSWORD})
    follow(manager, "Make a site")
    send(manager, "Make the site", {"Name": "الموقع الأول"})
    invitation = manager.locator(".invitation").inner_text()
    for role in ("Coordinator", "Reviewer"):
        follow(manager, "Accounts", "New account")
        send(
            manager, "Make the account", {"Username": role, "Password": PASSWORD, "Role": role, "Site": "الموقع الأول"}
        )
    follow(manager, "Campaigns", "New campaign")
    send(manager, "Make the campaign", {"Name": "أخبار", "Short name": "news"})
    follow(manager, "Settings")
    send(manager, "Change the settings", {"Lines a page": "٢"})
    follow(manager, "Set each site's pay", "Set the pay")
    send(manager, "Set the pay", {"Pay for a page": "0.375", "Currency": "JOD"})
    follow(manager, "Campaigns", "أخبار", "Publish the consent form")
    send(manager, "Publish the consent form", {})
    follow(manager, "Progress", "Import texts (0 / 2480)")
    (tmp_path / "text.txt").write_bytes(" ".join(ROWS).encode("cp1256"))
    manager.get_by_label("Files", exact=True).set_input_files(tmp_path / "text.txt")
    send(manager, "Import texts", {"Partition": "Train"})
    expect(manager.locator(".prompt li")).to_have_text(ROWS[:4])
    send(manager, "Save these texts", {})
    expect(manager.locator("#live .badge")).to_have_text("Saved")

    scribe = visitor(invitation)
    send(scribe, "Register", {"Full name": "Test scribe", "Writing hand": "Left", "Password": PASSWORD})
    expect(scribe.locator("#subject-id")).to_have_text("S0001")
    follow(scribe, "Read it")
    scribe.get_by_label("Research and teaching").check()
    send(scribe, "I agree", {"Age": "٣٠"})
    coordinator = visitor(username="coordinator")
    follow(coordinator, "Scribes", "S0001", "Record screening")
    send(coordinator, "Record screening", {"Screening": "Passed"})
    follow(coordinator, "Assign a kit")
    send(coordinator, "Assign", {"Pages": "3", "Implement": "Pencil", "Paper": "Unlined paper", "Speed": "Careful"})

    scribe.reload()
    sheets = printed_sheets(downloaded(scribe, "Download the PDF").read_bytes(), 200)
    scans = [
        scanned(written_on(sheet, ROWS[2 * n : 2 * n + 2], 200, 2), dpi=200, seed=n).grey
        for n, sheet in enumerate(sheets)
    ]
    files = {"two.tif": encoded(scans[:2], "TIFF"), "no-code.png": encoded(scans[2][210:1500], "PNG"), "empty.jpg": b""}
    for name, data in files.items():
        (tmp_path / name).write_bytes(data)
    follow(coordinator, "Uploads")
    coordinator.get_by_label("Scans", exact=True).set_input_files([tmp_path / name for name in files])
    send(coordinator, "Upload", {})
    expect(coordinator.locator("#live .badge")).to_have_text(["To review", "To review", "Needs a person", "Refused"])
    expect(coordinator.get_by_role("row", name="empty.jpg")).to_contain_text("This file is empty")
    coordinator.get_by_role("row", name="no-code.png").get_by_role("link").click()
    coordinator.get_by_label(ROWS[4]).check()
    send(coordinator, "Attach", {})
    follow(coordinator, "Uploads", "U0001")
    expect(coordinator.locator("#live .badge.ready")).to_have_count(3)

    reviewer = visitor(username="reviewer")
    follow(reviewer, "Start reviewing")
    expect(reviewer.locator("polygon.word")).to_have_count(10)
    assert reviewer.locator(".scan svg").bounding_box() == reviewer.locator(".scan img").bounding_box()
    reviewer.locator(".prompt [data-token=t2]").hover()
    expect(reviewer.locator("polygon.lit")).to_have_attribute("data-token", "t2")
    for _ in range(3):  # in the order in which the workers came to them
        reviewer.wait_for_load_state()
        name = reviewer.locator("h1").inner_text().split()[0]
        reviewer.keyboard.type("wPlease use a pencil.\n" if name == "news-0002_2_S0001" else "a")
        expect(reviewer.locator("h1")).not_to_contain_text(name)
    expect(reviewer.locator("h1")).to_have_text("Pages to review: 0")
    scribe.reload()
    expect(scribe.locator(".notice")).to_contain_text("Please use a pencil.")
    expect(scribe.locator(".tiles .money")).to_have_text(["0.750 JOD"] * 2)
    follow(coordinator, "Pay", "Make a pay run")
    send(coordinator, "Make a pay run", {})
    expect(coordinator.locator(".receipt")).to_contain_text("0.750 JOD")
    follow(scribe, "How to write a kit")
    scribe.wait_for_load_state("networkidle")
    assert scribe.evaluate("[...document.images].every(image => image.naturalWidth)")
    follow(scribe, "Warraq", "K0001", "Decline this text")
    send(scribe, "Decline this text", {})
    expect(scribe.locator(".sheets .badge")).to_have_text(["Accepted", "Cancelled", "Accepted"])

    follow(manager, "Releases")
    send(manager, "Make a release", {})
    expect(manager.locator("#live .badge")).to_have_text("Ready")
    zipfile.ZipFile(downloaded(manager, "Download")).extractall(tmp_path)
    pages = kaldi.read_release(tmp_path / "news-r1")
    assert {name: (page["conditions"], page["lines"]) for name, page in pages.items()} == {
        "news-0002_1_S0001": ("PUC", ROWS[:2]),
        "news-0002_3_S0001": ("PUC", ROWS[4:]),
    }
