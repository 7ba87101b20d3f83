import itertools

import numpy as np
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect
from tusclient.client import TusClient

from handwriting.ink.files import read_ink
from tests.support.browser import follow, send
from tests.support.paper import encoded
from tests.support.rest import Client
from tests.support.tools import eventually, warraq


def test_triage_by_keyboard(demo, visitor):
    rest, tab = Client(visitor.address, "coordinator", "warraq-demo"), visitor("/triage/", "coordinator")
    (capture,) = rest.all("captures/", state="unmatched")

    def press(*keys):
        tab.wait_for_load_state()
        for key in keys:
            tab.keyboard.press(key)

    expect(tab.locator(".choices label").first).to_contain_text("S0002")  # it reads like that scribe's prompt
    press("KeyD")
    expect(tab.locator("h1")).to_have_text("Triage: 0")
    press("KeyU")
    expect(tab.locator("#paper")).to_be_visible()
    press("KeyR", "KeyR", "KeyR", "KeyR", "KeyC")
    corner = tab.locator(".corner").first
    corner.hover()
    tab.mouse.down()
    tab.mouse.move(*(tab.locator("#paper").bounding_box()[axis] + 2 for axis in "xy"))
    tab.mouse.up()
    assert tab.locator("#id_corners").input_value().startswith("[[0.00")
    tab.evaluate("document.activeElement.blur()")
    press("Digit1", "Enter")
    expect(tab.locator(".notice")).to_have_text("The page is attached.")
    eventually(lambda: rest.get(f"captures/{capture['id']}/")["state"] == "ready")


def test_an_upload_that_is_cut_goes_on_from_where_it_stopped(demo, visitor, tmp_path):
    data = encoded(np.random.default_rng(0).integers(250, 256, (1200, 1200), np.uint8), "BMP")
    (tmp_path / "big.bmp").write_bytes(data)
    tab, offsets, turn = visitor("/uploads/", "coordinator"), [], itertools.count()

    def link(route):
        if route.request.method == "PATCH":
            offsets.append(int(route.request.headers["upload-offset"]))
        down = route.request.method == "PATCH" and next(turn) == 1
        route.abort() if down else route.continue_()

    tab.route("**/transfers/*/", link)
    tab.get_by_label("Scans", exact=True).set_input_files(tmp_path / "big.bmp")
    send(tab, "Upload", {})
    expect(tab.get_by_role("alert")).to_contain_text("link is down")
    tab.on("dialog", lambda dialog: dialog.accept())
    tab.reload()
    tab.get_by_label("Scans", exact=True).set_input_files(tmp_path / "big.bmp")
    send(tab, "Upload", {})
    expect(tab.locator("#live td .badge")).to_have_text(["Discarded"])
    rest = Client(visitor.address, "coordinator", "warraq-demo")
    assert (
        offsets.count(0) == 1 and rest.http.get(f"captures/{rest.all('captures/')[-1]['id']}/original/").content == data
    )


def test_push_sends_a_folder_once_and_another_tus_client_works_too(demo, visitor, tmp_path):
    folder, rest = tmp_path / "data/sample-scans", Client(visitor.address, "coordinator", "warraq-demo")
    (folder / "empty.jpg").touch()
    env = demo | {"WARRAQ_PASSWORD": "warraq-demo", "NO_PROXY": "127.0.0.1"}
    first, again = (
        warraq("push", folder, "--server", visitor.address, "--user", "coordinator", env=env) for _ in range(2)
    )
    assert (first.stdout[:8], again.stdout[:26]) == ("Sent: 2.", "Sent: 0. Already there: 2.")
    assert first.returncode == 1 and "empty.jpg: This file is empty" in first.stderr
    upload = rest.finished(rest.all("uploads/")[0])
    assert [own["state"] for own in rest.all("captures/", upload=upload["id"])] == ["ready"] * 2
    client = TusClient(f"{visitor.address}/api/v1/transfers/", {"Authorization": rest.http.headers["Authorization"]})
    client.uploader(str(next(folder.glob("sim*"))), chunk_size=100_000, metadata={"filename": "a.jpg"}).upload()
    assert [own["state"] for own in rest.all("captures/", upload=rest.finished(rest.all("uploads/")[0])["id"])] == [
        "repeat"
    ]


def test_the_pad_takes_a_pen_rejects_the_palm_and_keeps_its_draft(demo, visitor):
    tab = visitor("/", "S0001", has_touch=True)
    follow(tab, "K0002", "Write on the screen")
    expect(tab.locator("#place")).to_contain_text("1 /")
    session, box = tab.context.new_cdp_session(tab), tab.locator("canvas").bounding_box()

    def stroke(x):
        for step, kind in enumerate(["mousePressed", *["mouseMoved"] * 5, "mouseReleased"]):
            place = {"x": box["x"] + x + 3 * step, "y": box["y"] + 80 + 12 * step}
            session.send(
                "Input.dispatchMouseEvent",
                {
                    "type": kind,
                    "pointerType": "pen",
                    "button": "left",
                    "buttons": int(step < 6),
                    "force": 0.25 + step / 10,
                    **place,
                },
            )

    for x in (100, 200, 300, 400):
        stroke(x)
    tab.touchscreen.tap(box["x"] + 600, box["y"] + 100)
    send(tab, "Undo", {})
    send(tab, "Eraser", {})
    stroke(100)
    tab.reload()
    send(tab, "Next line", {})
    stroke(500)
    tab.on("dialog", lambda dialog: dialog.accept())
    tab.context.set_offline(True)
    send(tab, "Send the page", {})
    expect(tab.get_by_role("alert")).to_contain_text("kept on this device")
    tab.context.set_offline(False)
    send(tab, "Send the page", {})
    expect(tab.locator("#live td .badge")).to_have_text(["To review"])
    rest = Client(visitor.address, "manager", "warraq-demo")
    ink = read_ink(rest.http.get(f"captures/{rest.all('captures/')[-1]['id']}/original/").content)
    assert len(ink.strokes) == 3 and ink.device == "Warraq pad, pen"
    assert (
        ink.strokes[0].values[:3, 3].tolist() == [0.25, 0.35, 0.45]
        and ink.strokes[2].values[0, 2] > ink.strokes[0].values[0, 2]
    )


SCREENS = {
    "manager": "/ /campaigns/1/ /campaigns/1/plan/ /campaigns/1/texts/ /campaigns/1/change-settings/ "
    "/campaigns/1/quality/ /scribes/1/ "
    "/kits/ /uploads/ /triage/ /pages/2/ /pages/2/kit/ /pages/1/edit/ "
    "/galleries/?campaign=1&word=في /pay/ /ledger/ /releases/ /releases/1/data-sheet/ /audit/",
    "S0001": "/ /guidelines/ /kits/2/ /assignments/5/pad/ /scribes/1/consent/ /ledger/ /account/",
}


def test_no_screen_has_a_serious_fault_of_access_or_overflows_a_phone(demo, visitor):
    found = []
    for (name, paths), language in zip(SCREENS.items(), ("en", "ar"), strict=True):
        tab = visitor("/", name, language, viewport={"width": 380, "height": 800})
        for path in paths.split():
            assert tab.goto(path).ok
            faults = Axe().run(tab).response["violations"]
            found += [
                (path, own["id"], own["nodes"][0]["html"][:90])
                for own in faults
                if own["impact"] in ("serious", "critical")
            ]
            found += [(path, "overflow")] * tab.evaluate("document.documentElement.scrollWidth > innerWidth")
    assert found == []
