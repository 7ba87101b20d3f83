"""Turn a reading into a page: ids, reading order, stray marks set apart, and what a reviewer should be told."""

from collections import Counter
from collections.abc import Sequence
from itertools import count

import numpy as np

from handwriting.page import Finding, FindingKind, Frame, Line, Page, Prompt, Region, Word
from handwriting.segment.align import Reading, ReadLine
from handwriting.segment.confidence import confidences
from handwriting.segment.strips import usual

STRAY_LENGTH = 16.0  # spreads: a page number, circled or not, is shorter
SMALL_PRINT = 0.5  # of the writing's size
STRAY_INDENT = 14.0  # spreads from where the other lines start


def new_words(lines: Sequence[ReadLine]) -> list[list[Word]]:
    """With no id or place yet."""
    return [
        [
            Word(
                id="", token=read.spelled.token.id if read.spelled else None, status=read.status, confidence=confidence
            )
            for read, confidence in zip(line.words, chances, strict=True)
        ]
        for line, chances in zip(lines, confidences(lines), strict=True)
    ]


def in_reading_order(read: ReadLine, words: Sequence[Word]) -> list[Word]:
    """The prompt's words take each other's places, so that a run of the other direction reads the right way."""
    pairs = [(found.spelled.order, word) for found, word in zip(read.words, words, strict=True) if found.spelled]
    ordered = (word for _, word in sorted(pairs, key=lambda pair: pair[0]))
    return [next(ordered) if found.spelled else word for found, word in zip(read.words, words, strict=True)]


def assemble(frame: Frame, prompt: Prompt | None, reading: Reading, lines: Sequence[Line]) -> Page:
    """`lines` are placed, and hold a placed word for each of the reading's."""
    text, strays = Region(id="r1"), Region(id="r2", kind="stray")
    for line, read, stray in zip(lines, reading.lines, _strays(reading), strict=True):
        line.words = in_reading_order(read, line.words)
        rows = Counter(word.spelled.row for word in read.words if word.spelled)
        line.prompt_line = rows.most_common(1)[0][0] if rows else None
        (strays if stray else text).lines.append(line)
    numbers = count(1)
    for number, line in enumerate(text.lines + strays.lines, 1):
        line.id = f"z{number}"
        for word in line.words:
            word.id = f"w{next(numbers)}"
    page = Page(frame=frame, direction=reading.direction, prompt=prompt, regions=[r for r in (text, strays) if r.lines])
    page.findings = [Finding(FindingKind.WRONG_PROMPT)] if reading.wrong_prompt else findings_of(page)
    return page


def _strays(reading: Reading) -> list[bool]:
    """Lines that hold nothing of the prompt, and are small print, or are short and away from where lines start."""
    inks = [line.evidence.line for line in reading.lines]
    if not inks:
        return []
    spread = usual(inks, [ink.spread for ink in inks])
    starts = [int(ink.xs.max() if reading.direction == "rtl" else ink.xs.min()) for ink in inks]
    indents = np.abs(np.array(starts) - usual(inks, starts)) / spread
    return [
        bool(ink.spread < SMALL_PRINT * spread or (np.ptp(ink.xs) < STRAY_LENGTH * spread and indent > STRAY_INDENT))
        and not any(word.spelled for word in line.words)
        for line, ink, indent in zip(reading.lines, inks, indents, strict=True)
    ]


def findings_of(page: Page) -> list[Finding]:
    if not page.lines:
        return [Finding(FindingKind.BLANK)]
    if page.prompt is None:
        return []
    findings = [Finding(FindingKind.ADDED_LINE, line=line.id) for line in page.lines if line.prompt_line is None]
    if all(token.typed for token in page.prompt.tokens):
        return []
    written_on = {word.token: line.id for line in page.lines for word in line.words}
    for row, tokens in enumerate(page.prompt.lines):
        zones = list(dict.fromkeys(written_on[token.id] for token in tokens if token.id in written_on))
        if not zones:
            findings.append(Finding(FindingKind.SKIPPED_LINE, row))
        elif len(zones) > 1 and len(page.prompt.lines) > 1 and not page.prompt.flowing and not tokens[0].typed:
            findings.append(Finding(FindingKind.WRAPPED_LINE, row, zones[1]))
    return findings
