"""Carrying out one operation on a page."""

from collections.abc import Callable
from typing import Any

from handwriting.editing import aligning, layout, words
from handwriting.editing import operations as op
from handwriting.editing.changes import patched
from handwriting.editing.desk import Desk
from handwriting.editing.surface import Surface
from handwriting.page import FindingKind, Page
from handwriting.segment.assemble import findings_of
from handwriting.segment.model import Model


def apply(page: Page, surface: Surface, operation: op.Operation, model: Model) -> Page:
    """The page that results. The one given is left as it is."""
    if isinstance(operation, op.Patch):
        return _with_findings(patched(page, operation))
    desk = Desk(page, surface, model)
    _ACTS[type(operation)](desk, operation)
    return _with_findings(desk.finish())


def _with_findings(page: Page) -> Page:
    rows = {token.id: row for row, line in enumerate(page.prompt.lines) for token in line} if page.prompt else {}
    for line in page.lines:
        own = [rows[word.token] for word in line.words if word.token]
        line.prompt_line = max(own, key=own.count, default=None)
    if any(word.token for word in page.words) or not any(own.kind is FindingKind.WRONG_PROMPT for own in page.findings):
        page.findings = findings_of(page)
    return page


_ACTS: dict[type, Callable[[Desk, Any], object]] = {
    op.Confirm: words.confirm,
    op.Describe: words.describe,
    op.MoveBoundary: words.move_boundary,
    op.Pin: words.pin,
    op.Realign: lambda desk, act: aligning.realign(desk, desk.line(act.line)[1]),
    op.Give: words.give,
    op.CutStroke: words.cut_stroke,
    op.SplitWord: words.split_word,
    op.MergeWords: words.merge_words,
    op.AddWord: words.add_word,
    op.AddLine: layout.add_line,
    op.SplitLine: layout.split_line,
    op.MergeLines: layout.merge_lines,
    op.Reshape: layout.reshape,
    op.Delete: layout.delete,
    op.Move: layout.move,
    op.AddRegion: layout.add_region,
    op.SetKind: layout.set_kind,
    op.TypeText: layout.type_text,
    op.CutCharacters: lambda desk, act: aligning.cut_characters(desk, desk.word(act.word)[1], act.cuts),
    op.DescribeCharacter: words.describe_character,
    op.SetAttribute: lambda desk, act: desk.line(act.line)[1].attributes.update({act.name: act.value}),
}
