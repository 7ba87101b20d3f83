import re
import zipfile

import pytest
from playwright.sync_api import expect, sync_playwright

from handwriting.simulate.wear import scanned
from tests.support import kaldi
from tests.support.paper import ARABIC, encoded, printed_sheets, written_on
from tests.support.rest import PASSWORD
from tests.support.tools import WARRAQ, environment, program, serving

QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-first-run",
    "--disable-quic",
]
ROWS = ARABIC.split("\n")


@pytest.fixture
def visitor(tmp_path):
    """Opens the site in a browser window of its own. No page may log an error."""
    chromium, errors = program("chromium", "chromium-browser", "google-chrome"), []
    expect.set_options(timeout=60_000)
    with (
        serving([*WARRAQ, "serve"], env=environment(tmp_path / "data")) as (address, _),
        sync_playwright() as playwright,
    ):
        browser = playwright.chromium.launch(executable_path=chromium, args=QUIET)

        def visit(path="/", username=None):
            page = browser.new_context(base_url=address, locale="en").new_page()
            page.on("pageerror", lambda error: errors.append(error))
            page.on("console", lambda message: message.type == "error" and errors.append(message.text))
            page.goto(path)
            if username:
                send(page, "Sign in", {"Username": username, "Password": PASSWORD})
            return page

        yield visit
    assert errors == []


def follow(page, *links):
    for link in links:
        page.get_by_role("link", name=link, exact=True).first.click()


def send(page, button, fields):
    for label, value in fields.items():
        field = page.get_by_label(label, exact=True)
        field.select_option(label=value) if field.evaluate("field => field.options !== undefined") else field.fill(
            value
        )
    page.get_by_role("button", name=button, exact=True).first.click()


def downloaded(page, link):
    with page.expect_download() as download:
        follow(page, link)
    return download.value.path()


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
    send(manager, "Make the campaign", {"Name": "أخبار", "Short name": "news", "Lines a page": "2"})
    follow(manager, "Add a text")
    (tmp_path / "text.txt").write_bytes(" ".join(ROWS).encode("cp1256"))
    manager.get_by_label("Text file").set_input_files(tmp_path / "text.txt")
    send(manager, "Make prompt pages", {})
    expect(manager.locator(".prompt li")).to_have_text(ROWS)

    scribe = visitor(invitation)
    send(scribe, "Register", {"Full name": "Test scribe", "Writing hand": "Left", "Password": PASSWORD})
    expect(scribe.locator("#subject-id")).to_have_text("S0001")
    coordinator = visitor(username="coordinator")
    follow(coordinator, "Assign a kit")
    send(coordinator, "Assign", {"Pages": "3", "Implement": "Pencil", "Speed": "Careful"})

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
    coordinator.get_by_label("Scans").set_input_files([tmp_path / name for name in files])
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
    reviewer.keyboard.press("a")
    expect(reviewer.locator("h1")).to_contain_text("news-0001_2_S0001")
    reviewer.wait_for_load_state()
    reviewer.keyboard.press("w")
    reviewer.keyboard.type("Please use a pencil.\n")
    expect(reviewer.locator("h1")).to_contain_text("news-0001_3_S0001")
    reviewer.get_by_role("button", name=re.compile("^Accept")).click()
    expect(reviewer.locator("h1")).to_have_text("Pages to review: 0")
    scribe.reload()
    expect(scribe.locator(".notice")).to_contain_text("Please use a pencil.")

    follow(manager, "Releases")
    send(manager, "Make a release", {})
    expect(manager.locator("#live .badge")).to_have_text("Ready")
    zipfile.ZipFile(downloaded(manager, "Download")).extractall(tmp_path)
    pages = kaldi.read_release(tmp_path / "news-r1")
    assert {name: (page["conditions"], page["lines"]) for name, page in pages.items()} == {
        "news-0001_1_S0001": ("PUC", ROWS[:2]),
        "news-0001_3_S0001": ("PUC", ROWS[4:]),
    }
