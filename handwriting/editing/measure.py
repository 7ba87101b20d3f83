"""Using pages that people have accepted: as lines to learn from, and to judge a model by."""

from collections.abc import Iterator

from handwriting.editing.surface import Surface
from handwriting.page import Page, Prompt, Status
from handwriting.segment.align import align
from handwriting.segment.model import Model
from handwriting.segment.strips import LineInk
from handwriting.text.prompts import prompt_from_text

LONGEST = 400  # characters in a line


def true_lines(page: Page, surface: Surface) -> Iterator[tuple[LineInk, Prompt]]:
    """The lines of which every word's text is known."""
    texts = page.texts
    for line in (line for region in page.regions if region.kind not in ("stray", "cell") for line in region.lines):
        known = all(texts[word.id] and (word.status is Status.OK or word.written) for word in line.words)
        if known and 0 < len(text := page.text_of(line, texts)) <= LONGEST and (ink := surface.held_by(line)).any():
            yield LineInk(surface.pixels(ink)), prompt_from_text(text)


def overlaps(page: Page, surface: Surface, model: Model) -> Iterator[float]:
    """For each word with a token: the ink that the model, given the true lines, shares with it, over their union."""
    inks = [
        LineInk(surface.pixels(ink), surface.points is not None)
        for line in page.lines
        if (ink := surface.held_by(line)).any()
    ]
    lines = align(inks, page.prompt, model).lines
    found = {word.spelled.token.id: word.ink for line in lines for word in line.words if word.spelled}
    for word in (word for word in page.words if word.token):
        true, own = (
            surface.held_by(word),
            surface.mask_of(found[word.token]) if word.token in found else surface.nothing(),
        )
        yield int((true & own).sum()) / max(int((true | own).sum()), 1)
