"""The editor's commands. Its buttons, its keys and the list under `?` all come from this table."""

from typing import Any, NamedTuple

from django.utils.translation import gettext_lazy as _

_SHOWN = {"BracketLeft": "[", "BracketRight": "]", "Equal": "+", "Minus": "-", "Shift+Slash": "?"}


class Command(NamedTuple):
    name: str
    keys: str  # by their place on the keyboard
    label: Any

    @property
    def key(self) -> str:
        first = self.keys.split()[0]
        for name, sign in _SHOWN.items():
            first = first.replace(name, sign)
        return first.replace("Key", "").replace("Digit", "")


GROUPS = {
    _("Go"): [
        Command("next-doubtful", "Space KeyN", _("Next doubtful word")),
        Command("confirm", "Enter", _("Confirm")),
        Command("confirm-line", "Shift+Enter", _("Confirm the line")),
        Command("next-missing", "KeyI", _("Next missing word")),
        Command("undo", "Ctrl+KeyZ", _("Undo")),
        Command("redo", "Ctrl+KeyY Ctrl+Shift+KeyZ", _("Redo")),
    ],
    _("Ink"): [
        Command("boundary", "KeyB", _("Move its start")),
        Command("pin", "KeyP", _("Pin")),
        Command("give", "KeyG", _("Give to the neighbour")),
        Command("take", "KeyH", _("Take a piece or stroke")),
        Command("clip", "KeyV", _("Take a rectangle")),
        Command("cut-stroke", "KeyK", _("Cut a stroke")),
        Command("replay", "KeyY", _("Replay")),
    ],
    _("Word"): [
        Command("split-word", "KeyX", _("Split")),
        Command("merge-words", "KeyM", _("Merge with the next")),
        Command("add-word", "KeyA", _("Add")),
        Command("reshape-word", "KeyR", _("Reshape")),
        Command("delete-word", "Delete Backspace", _("Delete")),
        Command("word-earlier", "BracketLeft", _("Earlier")),
        Command("word-later", "BracketRight", _("Later")),
        Command("characters", "KeyC", _("Cut into characters")),
        Command("move-cut", "Shift+KeyC", _("Move a cut")),
    ],
    _("Status"): [
        Command("status-ok", "Digit1", _("As the prompt")),
        Command("status-typo", "Digit2", _("Typo")),
        Command("status-extra", "Digit3", _("Extra")),
        Command("status-unclear", "Digit4", _("Unclear")),
        Command("status-erased", "Digit5", _("Crossed out")),
        Command("missing", "Digit6", _("Not written")),
        Command("scratch-in", "Digit7", _("Scratch in it")),
        Command("scratch-above", "Digit8", _("Scratch above")),
        Command("scratch-below", "Digit9", _("Scratch below")),
    ],
    _("Line"): [
        Command("realign", "KeyL", _("Align again")),
        Command("split-line", "Shift+KeyX", _("Split")),
        Command("merge-lines", "Shift+KeyM", _("Merge with the next")),
        Command("add-line", "Shift+KeyA", _("Add")),
        Command("reshape-line", "Shift+KeyR", _("Reshape")),
        Command("delete-line", "Shift+Delete Shift+Backspace", _("Delete")),
        Command("line-earlier", "Shift+BracketLeft", _("Earlier")),
        Command("line-later", "Shift+BracketRight", _("Later")),
        Command("type-line", "Shift+KeyT", _("Type its text")),
    ],
    _("Line attributes"): [
        Command("attribute-overlap", "Shift+Digit1", _("Overlap")),
        Command("attribute-poor_legibility", "Shift+Digit2", _("Poor legibility")),
        Command("attribute-other_script", "Shift+Digit3", _("Another script")),
        Command("attribute-ruled", "Shift+Digit4", _("Ruled")),
        Command("attribute-short", "Shift+Digit5", _("Short")),
        Command("attribute-skew", "Shift+Digit6", _("Skew")),
        Command("attribute-slant", "Shift+Digit7", _("Slant")),
    ],
    _("Text region"): [
        Command("region-free", "KeyF", _("Free writing")),
        Command("region-label", "KeyD", _("Label")),
        Command("region-margin", "KeyE", _("Marginal note")),
        Command("stray", "KeyS", _("No text")),
        Command("type-region", "Shift+KeyF", _("Type its text")),
        Command("region-earlier", "Shift+KeyE", _("Earlier")),
        Command("delete-region", "Shift+KeyD", _("Dissolve")),
    ],
    _("View"): [
        Command("zoom-in", "Equal", _("Zoom in")),
        Command("zoom-out", "Minus", _("Zoom out")),
        Command("zoom-fit", "Digit0", _("Whole page")),
        Command("outlines", "KeyO", _("Outlines")),
    ],
}
