"""The difference between two states of a page, and the joining of two people's changes to it."""

from collections import Counter

from msgspec import Struct
from msgspec.structs import replace

from handwriting.editing.operations import Patch, RegionPlan
from handwriting.errors import InputError
from handwriting.page import Line, Page, Region
from handwriting.text.reading import clean_text

MOST_WORDS = 5000
MOST_POINTS = 500_000


class Difference(Struct, frozen=True):
    word: str
    text: str
    kinds: list[str]  # added, removed, ink, text, status or confirmed


def lines_of(page: Page) -> dict[str, Line]:
    return {line.id: line for region in page.regions for line in region.lines}


def patch_between(before: Page, after: Page) -> Patch:
    old = lines_of(before)
    plans = [RegionPlan(own.id, own.kind, [line.id for line in own.lines], own.outline) for own in after.regions]
    changed = [line for line in lines_of(after).values() if line != old.get(line.id)]
    return Patch(plans, changed, after.prompt if after.prompt != before.prompt else None)


def patched(page: Page, patch: Patch) -> Page:
    lines = lines_of(page) | {line.id: line for line in patch.lines}
    if any(name not in lines for plan in patch.regions for name in plan.lines):
        raise _unsound()
    regions = [
        Region(id=own.id, kind=own.kind, outline=own.outline, lines=[lines[name] for name in own.lines])
        for own in patch.regions
    ]
    return checked(replace(page, regions=regions, prompt=patch.prompt or page.prompt))


def checked(page: Page) -> Page:
    """What every format relies on, for a page that comes from outside."""
    lines = [line for region in page.regions for line in region.lines]
    words = [word for line in lines for word in line.words]
    tokens = page.prompt.tokens if page.prompt else []
    names = [own.id for group in (page.regions, lines, words, tokens) for own in group]
    characters = [character for word in words for character in word.characters]
    points = [point for group in (page.regions, lines, words, characters) for own in group for point in own.outline]
    sentences, known = page.prompt.sentences if page.prompt else [], {token.id for token in tokens}
    names += [sentence.id for sentence in sentences]
    texts = (
        [word.written or "" for word in words]
        + [own.text for own in characters]
        + [own.text + own.after for own in tokens]
    )
    texts += (
        [own.kind for own in page.regions]
        + [own.translation for own in sentences]
        + [key for own in lines for key in own.attributes]
    )
    if (
        len(words) > MOST_WORDS
        or len(points) > MOST_POINTS
        or len(set(names)) < len(names)
        or not all(name.isascii() and name.replace(".", "_").replace("-", "_").isidentifier() for name in names)
        or any(word.token is not None and word.token not in known for word in words)
        or {name for sentence in sentences for name in sentence.tokens} != known
        or any(not (0 <= x <= page.frame.width and 0 <= y <= page.frame.height) for x, y in points)
        or any(len(own.outline) < 3 and not own.strokes for own in (*lines, *words))
        or any(clean_text(text) != text for text in texts if not text.isprintable())
    ):
        raise _unsound()
    return page


def merged(base: Page, mine: Page, theirs: Page, *, prefer_mine: bool) -> tuple[Page, list[str]]:
    """Both sets of changes, and the lines that both changed. Where they clash, the preferred side's hold."""
    first, second = (mine, theirs) if prefer_mine else (theirs, mine)
    old, preferred, other = lines_of(base), lines_of(first), lines_of(second)
    touched = [
        {name for name in old.keys() | own.keys() if old.get(name) != own.get(name)} for own in (preferred, other)
    ]
    clashes = sorted(name for name in touched[0] & touched[1] if preferred.get(name) != other.get(name))
    shapes = [(patch_between(base, own).regions, own.prompt) for own in (base, first, second)]
    shape = first if shapes[1] != shapes[0] else second
    lines = preferred | {name: other[name] for name in touched[1] - touched[0] if name in other}
    regions = [replace(own, lines=[lines.get(line.id, line) for line in own.lines]) for own in shape.regions]
    page = replace(shape, regions=regions)
    # Ink or a token may have gone from one line to another, and half of such a move must not be kept.
    tokens = Counter(word.token for word in page.words if word.token)
    usual = Counter(word.token for word in first.words if word.token) | Counter(
        word.token for word in second.words if word.token
    )
    tangled = (
        (shapes[0] != shapes[1] != shapes[2] != shapes[0]) or tokens - usual or (clashes and shapes[2] != shapes[0])
    )
    try:
        return (first, sorted(touched[0] | touched[1]) or ["-"]) if tangled else (checked(page), clashes)
    except InputError:
        return first, sorted(touched[0] | touched[1])


def differences(before: Page, after: Page) -> list[Difference]:
    old, new = ({word.id: word for line in lines_of(page).values() for word in line.words} for page in (before, after))
    texts, earlier = after.texts, before.texts
    found = [Difference(name, earlier[name], ["removed"]) for name in old if name not in new]
    for name, word in new.items():
        was = old.get(name)
        tests = {"added": True} if was is None else {
            "ink": (was.outline, was.strokes) != (word.outline, word.strokes),
            "text": (earlier[name], was.token) != (texts[name], word.token),
            "status": (was.status, was.scratch) != (word.status, word.scratch),
            "confirmed": was.vouched_by != word.vouched_by,
        }  # fmt: skip
        if kinds := [kind for kind, differs in tests.items() if differs]:
            found.append(Difference(name, texts[name], kinds))
    return found


def corrections(before: Page, after: Page) -> int:
    """The words that were changed, and not merely confirmed."""
    return sum(difference.kinds != ["confirmed"] for difference in differences(before, after))


def _unsound() -> InputError:
    return InputError(
        "This page is not sound: an id is repeated or unknown, or an outline is missing or outside the image."
    )
