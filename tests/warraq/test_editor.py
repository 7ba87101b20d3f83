"""The editor in Chromium, by keyboard."""

import re

import msgspec
import pytest
from playwright.sync_api import expect

from handwriting.formats.writing import bounds
from handwriting.page import Page
from tests.support.browser import send
from tests.support.paper import ENGLISH
from tests.support.rest import Client, post_sheet


class Editor:
    def __init__(self, tab):
        self.tab, self.api = tab, tab.locator("#editor").get_attribute("data-api")
        expect(tab.locator("#line-view text").first).to_be_visible()

    def press(self, *keys):
        for key in keys:
            self.tab.keyboard.press(key)
        return self

    def select(self, token):
        self.tab.locator(f"#text [data-token={token}]").click()
        self.tab.locator("#line-view").focus()
        return self

    @property
    def page(self):
        expect(self.tab.locator("#saving")).to_have_class(re.compile("draft|clean"))
        return msgspec.convert(self.tab.request.get(f"{self.api}draft/").json()["page"], Page)

    def word(self, token):
        return next(
            word for region in self.page.regions for line in region.lines for word in line.words if word.token == token
        )


ROUND = (
    ["Shift+ArrowLeft"] * 2 + ["ArrowUp"] * 9 + ["Enter"] + ["Shift+ArrowRight"] * 4 + ["ArrowDown"] * 18 + ["Enter"]
)


@pytest.mark.parametrize("language", ["ar", "en"])
def test_each_tool(demo, visitor, language):
    capture = 1 if language == "ar" else post_sheet(Client(visitor.address, "manager", "warraq-demo"), ENGLISH)
    editor = Editor(visitor(f"/pages/{capture}/edit/", "annotator", language))
    tab, first, onwards = editor.tab, editor.page, "ArrowLeft" if language == "ar" else "ArrowRight"

    def undone():
        assert editor.page != first
        assert editor.press(*["Control+KeyZ"] * 4).page.regions == first.regions

    labels = tab.locator("#line-view text")
    editor.select("t1").press(onwards)
    expect(tab.locator("#line-view text.selected")).to_have_text(first.prompt.tokens[1].text)
    assert (labels.nth(0).bounding_box()["x"] > labels.nth(1).bounding_box()["x"]) == (language == "ar")
    assert editor.press("Enter").word("t2").vouched_by == "person"
    assert editor.press("Control+KeyZ").word("t2").vouched_by == "machine"
    assert editor.press("Control+KeyY").word("t2").vouched_by == "person"
    undone()
    editor.select("t2").press("KeyB", "Enter")
    assert bounds(editor.word("t1").outline)[2] > bounds(first.lines[0].words[0].outline)[2]
    undone()
    assert editor.select("t2").press("KeyP", *ROUND).word("t2").vouched_by == "person"
    undone()
    for keys in (
        ["KeyG", "Enter"],
        ["KeyH", *[f"Shift+{onwards}"] * 4, "Enter"],
        ["KeyR", *ROUND],
        ["KeyV", f"Shift+{onwards}", *ROUND],
        ["Shift+KeyR", *ROUND],
    ):
        editor.select("t2").press(*keys)
        undone()
    counts = {"KeyX Enter": 1, "KeyM": -1, "Delete": -1, "Shift+Delete": -len(first.lines[0].words)}
    for keys, more in counts.items():
        assert len(list(editor.select("t2").press(*keys.split()).page.words)) == len(list(first.words)) + more, keys
        undone()
    for keys, more in ((["Shift+KeyX"], 1), (["Shift+KeyM"], -1), (["Shift+KeyA", *ROUND], 1)):
        assert len(editor.select("t2").press(*keys).page.lines) == len(first.lines) + more, keys
        undone()
    editor.select("t2").press("Delete", "KeyI", "Shift+ArrowUp")
    expect(tab.locator("#text .missing.lit")).to_have_attribute("data-token", "t2")
    undone()
    assert [word.token for word in editor.select("t2").press("BracketLeft").page.words][:2] == ["t2", "t1"]
    assert editor.press("Shift+BracketRight").page.lines[1].id == "z1"
    assert editor.press("Shift+Digit6").page.lines[1].attributes["skew"] != first.lines[0].attributes["skew"]
    undone()
    word = editor.select("t2").press("Digit4", "Digit8").word("t2")
    assert (word.status, word.scratch) == ("unclear", "above")
    editor.press("KeyT")
    tab.keyboard.type("<b>\n")
    assert editor.word("t2").written == "<b>"
    undone()
    before = editor.select("t2").press("KeyC").word("t2").characters
    assert before != editor.press("Shift+KeyC", "ArrowLeft", "Enter").word("t2").characters and len(before) == len(
        first.prompt.tokens[1].text
    )
    undone()
    assert (
        editor.select("t2")
        .press("Digit3", "KeyE", *["Shift+ArrowLeft"] * 2, *ROUND[:12], *["Shift+ArrowRight"] * 4, *ROUND[12:])
        .page.regions[-1]
        .kind
        == "margin"
    )
    editor.press("Shift+Slash")
    expect(tab.locator("#help")).to_be_visible()
    # An Arabic layout gives another letter for the same key.
    editor.press("Escape")
    tab.locator("#line-view").dispatch_event("keydown", {"key": "خ", "code": "KeyO", "bubbles": True})
    expect(tab.locator("#page-view .shapes")).to_be_hidden()


def test_two_people_on_one_page_and_a_draft_that_outlasts_its_login(demo, visitor):
    one, other = (Editor(visitor("/pages/1/edit/", name)) for name in ("annotator", "reviewer"))
    expect(other.tab.locator(".notice")).to_contain_text("annotator")
    one.select("t1").press("Digit4", "Control+KeyS")
    other.select("t3").press("Digit2")
    expect(other.tab.locator("#saving")).to_have_text("Draft saved")
    other.tab.context.clear_cookies(name="sessionid")
    other.select("t2").press("Digit4")
    expect(other.tab.locator("#saving")).to_contain_text("signed out")
    other.tab.reload()
    send(other.tab, "Sign in", {"Username": "reviewer", "Password": "warraq-demo"})
    assert Editor(other.tab).word("t2").status == "unclear"
    other.press("Control+KeyS")
    other.tab.get_by_role("button", name="Keep mine").click()
    expect(other.tab.locator("#saving")).to_have_text("Saved")
    assert [word.status for word in other.page.lines[0].words[:3]] == ["ok", "unclear", "typo"]
    one.tab.goto("/pages/1/versions/")
    expect(one.tab.locator("section .badge")).to_have_text(["Saved", "Set aside in a conflict", "Saved", "Saved"])
    other.press("Control+Enter")
    other.tab.wait_for_url(lambda url: "/pages/1/" not in url)


def test_ink_is_cut_and_replayed_and_free_writing_is_typed(demo, visitor):
    manager = Client(visitor.address, "manager", "warraq-demo")
    (capture,) = (own["id"] for own in manager.all("captures/") if own["medium"] == "ink")
    editor = Editor(visitor(f"/pages/{capture}/edit/", "annotator"))
    expect(editor.tab.locator("#line-view .stroke").first).to_have_attribute("points", re.compile(","))
    editor.select("t2").press("KeyY")
    assert editor.tab.evaluate("document.getAnimations().length") > 5
    assert any(part.start or part.stop for word in editor.press("KeyK", "Enter").page.words for part in word.strokes)
    editor = Editor(visitor(f"/pages/{post_sheet(manager, ENGLISH, kind='task')}/edit/", "annotator"))
    editor.press("Shift+KeyF")
    editor.tab.keyboard.insert_text(ENGLISH)
    editor.press("Control+Enter")
    expect(editor.tab.locator("#line-view text")).to_have_text(ENGLISH.split("\n")[0].split())
