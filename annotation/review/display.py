"""A page's lines and words, arranged for the review screen."""

from typing import Any

from django.utils.translation import gettext as _

from handwriting.page import Finding, FindingKind, Page, Point, Status, Token, Word


def shown(page: Page) -> dict[str, Any]:
    tokens = {token.id: token for token in page.prompt.tokens} if page.prompt else {}
    written = {word.token: word for word in page.words}
    words = [
        {
            "token": word.token or "",
            "points": _points(word.outline),
            "kind": _kind(word),
            "tint": f"tint{row % 2 * 2 + place % 2}",
            "label": _label(word, tokens.get(word.token or "")),
        }
        for row, line in enumerate(page.lines)
        for place, word in enumerate(line.words)
    ]
    rows = (
        [[(token, _kind(written.get(token.id))) for token in line] for line in page.prompt.lines] if page.prompt else []
    )
    kinds = [word["kind"] for word in words] + ["missing"] * len(page.skipped)
    tallies = {
        "missing": _("Not written"),
        "typo": _("Written differently"),
        "extra": _("Not in the prompt"),
        "erased": _("Crossed out"),
        "unclear": _("Unclear"),
        "doubtful": _("Outline in doubt"),
    }
    return {
        "page": page,
        "lines": [_points(line.outline) for line in page.lines],
        "words": words,
        "prompt_rows": rows,
        "findings": [_said(finding, page) for finding in page.findings],
        "tallies": [(kind, label, kinds.count(kind)) for kind, label in tallies.items() if kind in kinds],
    }


def _kind(word: Word | None) -> str:
    if word is None:
        return "missing"
    return "doubtful" if word.status is Status.OK and word.doubtful else word.status.value


def _label(word: Word, token: Token | None) -> str:
    return f"{token.text} ({word.confidence:.0%})" if token else _("Not in the prompt")


def _points(outline: list[Point]) -> str:
    return " ".join(f"{x},{y}" for x, y in outline)


def _said(finding: Finding, page: Page) -> str:
    sentences = {
        FindingKind.BLANK: _("No writing was found on this page."),
        FindingKind.WRONG_PROMPT: _("The writing does not seem to be this prompt, or the page is upside down."),
        FindingKind.SKIPPED_LINE: _("Line %(row)s of the prompt was not written."),
        FindingKind.WRAPPED_LINE: _("Line %(row)s of the prompt runs over more than one written line."),
        FindingKind.ADDED_LINE: _("Written line %(line)s is not in the prompt."),
    }
    line = next((number for number, line in enumerate(page.lines, 1) if line.id == finding.line), 0)
    return sentences[finding.kind] % {"row": (finding.prompt_line or 0) + 1, "line": line}
