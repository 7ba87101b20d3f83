"""From text to prompts: sentences, tokens, lines and pages."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise

import regex
from msgspec import Struct
from msgspec.structs import replace

from handwriting.errors import InputError
from handwriting.page import Direction, Prompt, Sentence, Token
from handwriting.text.reading import clean_text
from handwriting.text.sentences import sentence_starts

# In letters and spaces. An ordinary hand takes about 4 mm for each, and a sheet has about 180 mm to write on.
MAX_LINE_WIDTH = 44

_TOKEN = regex.compile(r"(\S+)(\s*)")
_ROW = regex.compile(r"\S[^\n]*\s*")
_FIRST_LETTERS = regex.compile(r"(?:([\p{Bidi_Class=R}\p{Bidi_Class=AL}])(?<=\p{L})|\p{L})\S*")
_WORD = regex.compile(r"[\p{L}\p{N}]")
_OPENER = regex.compile(r"[\p{Ps}\p{Pi}]+")
_NO_WIDTH = regex.compile(r"[\p{Mn}\p{Cf}]")
_DOUBLE_WIDTH = regex.compile(r"[\p{East_Asian_Width=W}\p{East_Asian_Width=F}\ufdf0-\ufdfd]")
_GRAPHEME = regex.compile(r"\X")


class SourceSentence(Struct, frozen=True):
    text: str
    translation: str = ""


@dataclass(slots=True)
class _Piece:
    """A token that has no page yet, and so no id."""

    text: str
    after: str
    sentence: int


def direction_of(text: str) -> Direction:
    """The direction of most words, so that an Arabic text may open with a Latin name. The first word breaks a tie."""
    words = [bool(letter) for letter in _FIRST_LETTERS.findall(text)]
    lead = 2 * sum(words) - len(words)
    return "rtl" if lead > 0 or (lead == 0 and any(words[:1])) else "ltr"


def split_sentences(text: str) -> list[str]:
    """The sentences of the cleaned text, each with the white space after it. The end of a row always ends one."""
    return [
        row[start:stop]
        for row in _ROW.findall(clean_text(text))
        for start, stop in pairwise([0, *sentence_starts(row), len(row)])
    ]


def line_text(line: Sequence[Token]) -> str:
    """A prompt line as it is printed."""
    return "".join(token.text + (" " if token.after else "") for token in line).rstrip(" ")


def prompt_from_text(text: str, language: str = "") -> Prompt:
    """The prompt of one page whose lines are already broken, one to a row."""
    text = clean_text(text)
    starts = list(sentence_starts(text))
    lines = [
        [
            _Piece(token[1], token[2], bisect_right(starts, token.start()))
            for token in _TOKEN.finditer(text, row.start(), row.end())
        ]
        for row in _ROW.finditer(text)
    ]
    if not lines:
        raise InputError("The prompt has no words. Type its text, one row for each line.")
    return _prompt(lines, {}, direction_of(text), language)


def as_paragraphs(prompts: Sequence[Prompt]) -> Prompt:
    """One prompt, in which each of these is a paragraph."""
    lines, translations = [], dict[int, str]()
    for prompt in prompts:
        numbers: dict[str, int] = {}
        for sentence in prompt.sentences:
            numbers |= dict.fromkeys(sentence.tokens, len(translations))
            translations[len(translations)] = sentence.translation
        lines.append([_Piece(token.text, token.after, numbers[token.id]) for token in prompt.tokens])
        lines[-1][-1].after = lines[-1][-1].after or "\n"
    return replace(_prompt(lines, translations, prompts[0].direction, prompts[0].language), flowing=True)


def paginate(
    sentences: Sequence[SourceSentence],
    *,
    words_per_line: int = 5,
    lines_per_page: int = 25,
    tokens_per_page: int | None = None,
    language: str = "",
    direction: Direction | None = None,
) -> list[Prompt]:
    """Run the sentences on into lines and pages, in order.

    A sentence is split only if no page could hold it, and then its translation goes with its first part.
    """
    if min(words_per_line, lines_per_page, 1 if tokens_per_page is None else tokens_per_page) < 1:
        raise InputError("Words a line, lines a page and tokens a page must each be at least 1.")
    texts = [clean_text(sentence.text) for sentence in sentences]
    pages: list[list[list[_Piece]]] = []
    lines: list[list[_Piece]] = []

    def fits(page: list[list[_Piece]]) -> bool:
        return len(page) <= lines_per_page and (tokens_per_page is None or sum(map(len, page)) <= tokens_per_page)

    for number, text in enumerate(texts):
        pieces = _pieces(text if text[-1:].isspace() or number == len(texts) - 1 else text + " ", number)
        longer = lines[:-1] + _break_lines([*(lines[-1] if lines else []), *pieces], words_per_line, tokens_per_page)
        if fits(longer):
            lines = longer
            continue
        if lines:
            pages.append(lines)
        lines = []
        for line in _break_lines(pieces, words_per_line, tokens_per_page):
            if not fits([*lines, line]):
                pages.append(lines)
                lines = []
            lines.append(line)
    if lines:
        pages.append(lines)
    translations = {number: clean_text(sentence.translation).strip() for number, sentence in enumerate(sentences)}
    direction = direction or direction_of(" ".join(texts))
    return [_prompt(page, translations, direction, language) for page in pages]


def _pieces(text: str, sentence: int) -> list[_Piece]:
    pieces = []
    for word, after in _TOKEN.findall(text):
        pieces += [_Piece(part, "", sentence) for part in _cut_to_fit(word)]
        pieces[-1].after = after
    return pieces


def _cut_to_fit(word: str) -> Iterator[str]:
    """Cut what is wider than a line, such as a long address, after its punctuation where it has some."""
    if 2 * len(word) <= MAX_LINE_WIDTH:
        yield word
        return
    start = pause = width = 0
    for grapheme in _GRAPHEME.finditer(word):
        width += _width(grapheme[0])
        while width > MAX_LINE_WIDTH and start < grapheme.start():
            cut = pause if pause > start else grapheme.start()
            yield word[start:cut]
            start, width = cut, _width(word[cut : grapheme.end()])
        if not _WORD.match(grapheme[0]):
            pause = grapheme.end()
    yield word[start:]


def _width(text: str) -> int:
    return len(text) - len(_NO_WIDTH.findall(text)) + len(_DOUBLE_WIDTH.findall(text))


def _break_lines(pieces: list[_Piece], words_per_line: int, most_tokens: int | None) -> list[list[_Piece]]:
    """Punctuation that stands alone counts as no word, and stays on the line of the word that it belongs to."""
    lines: list[list[_Piece]] = []
    words = width = 0
    for group in _with_punctuation(pieces):
        widths = [_width(piece.text) + 1 for piece in group]
        full = words >= words_per_line or width + sum(widths) > MAX_LINE_WIDTH + 1
        for piece, piece_width in zip(group, widths, strict=True):
            if full or not lines or width + piece_width > MAX_LINE_WIDTH + 1 or len(lines[-1]) == most_tokens:
                lines.append([])
                words = width = 0
                full = False
            lines[-1].append(piece)
            width += piece_width
            words += bool(_WORD.search(piece.text))
    return lines


def _with_punctuation(pieces: list[_Piece]) -> list[list[_Piece]]:
    groups: list[list[_Piece]] = []
    opened = False
    for piece in pieces:
        opens = bool(_OPENER.fullmatch(piece.text))
        if not groups or (not opened and (opens or _WORD.search(piece.text))):
            groups.append([])
        groups[-1].append(piece)
        opened = opens
    return groups


def _prompt(lines: list[list[_Piece]], translations: dict[int, str], direction: Direction, language: str) -> Prompt:
    """Number a page's tokens and sentences. It takes out of `translations` those that it uses."""
    tokens: list[list[Token]] = []
    owners: list[tuple[int, str]] = []
    for line in lines:
        tokens.append([Token(f"t{n}", piece.text, piece.after) for n, piece in enumerate(line, len(owners) + 1)])
        owners += [(piece.sentence, token.id) for piece, token in zip(line, tokens[-1], strict=True)]
    sentences = [
        Sentence(f"s{n}", [token_id for _, token_id in members], translations.pop(source, ""))
        for n, (source, members) in enumerate(groupby(owners, key=lambda owner: owner[0]), 1)
    ]
    return Prompt(tokens, sentences, direction, language)
