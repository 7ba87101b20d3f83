"""Source documents, from the files that text corpora come in."""

import io
import json
from collections.abc import Iterable, Iterator, Sequence
from pathlib import PurePosixPath
from typing import NamedTuple

import regex
from lxml import etree
from msgspec import Struct

from handwriting.archives import is_clutter, is_zip, members, unzipping
from handwriting.errors import InputError, Message
from handwriting.markup import Element, local_name, parse_xml
from handwriting.text.prompts import SourceSentence, split_sentences
from handwriting.text.reading import clean_text, decode_text, plain_digits, read_text
from handwriting.text.tables import Row, column_named, read_spreadsheet

MAX_BYTES = 60_000_000  # in all: about 250,000 sentences of Arabic
DETAILS = ("genre", "topic", "source", "licence")
HEADINGS = {
    "text": ("sentence", "content", "body", "segment", "النص", "نص", "الجملة"),
    "translation": ("english", "en", "target", "الترجمة", "ترجمة"),
    "document": ("doc", "doc id", "document id", "المستند", "الوثيقة"),
    "title": ("العنوان",),
    "genre": ("النوع",),
    "topic": ("category", "الموضوع"),
    "source": ("url", "المصدر"),
    "licence": ("license", "الرخصة", "الترخيص"),
}
_XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
_TAGGED = regex.compile(r"(?P<stem>.+)\.(?P<language>[a-z]{2})(?:\.txt)?", regex.IGNORECASE)
_LINE_END = regex.compile(r"\r*\n|\r")
_CODES = ("bpt", "ept", "it", "ph", "ut")  # TMX's elements that hold a word processor's codes, and no text


class Source(Struct):
    title: str
    sentences: list[SourceSentence]
    details: dict[str, str] = {}


class Problem(Struct, frozen=True):
    file: str
    message: Message


class Named(NamedTuple):
    name: str
    data: bytes


def read_sources(
    files: Sequence[Named], language: str, *, translations: Named | None = None, document_ids: Named | None = None
) -> tuple[list[Source], list[Problem]]:
    """A file that cannot be read is a problem, and the others are still read.

    `translations` and `document_ids` have a line for each line of a single file. So has NAME.en.txt for NAME.ar.txt.
    """
    problems: list[Problem] = []
    flat = list(_unpacked(files, problems, [MAX_BYTES]))
    if (translations or document_ids) and len(flat) != 1:
        raise InputError("Translations and document ids go with a single file of text.")
    partners = {0: translations} if translations or document_ids else _partners(flat, language)
    translated = {id(partner) for partner in partners.values()}
    sources = []
    for index, file in enumerate(flat):
        try:
            if index in partners:
                sources += _grouped(file.name, _aligned(file, partners[index], document_ids), split=False)
            elif id(file) not in translated:
                sources += _read(file, language)
        except InputError as error:
            problems.append(Problem(file.name, error.message))
    return sources, problems


def _unpacked(files: Iterable[Named], problems: list[Problem], room: list[int], depth: int = 0) -> Iterator[Named]:
    """`room` holds the bytes that may still be unpacked, by all the zips together."""
    for file in files:
        if is_clutter(file.name):
            continue
        if not is_zip(file.data) or _suffix(file) in (".xlsx", ".xlsm", ".docx", ".odt", ".ods"):
            yield file
            continue
        try:
            archive, entries = members(io.BytesIO(file.data), room[0], depth)
            room[0] -= sum(entry.file_size for _, entry in entries)
            with unzipping():
                inner = [Named(name, archive.open(entry).read(entry.file_size)) for name, entry in entries]
            yield from _unpacked(inner, problems, room, depth + 1)
        except InputError as error:
            problems.append(Problem(file.name, error.message))


def _partners(files: Sequence[Named], language: str) -> dict[int, Named | None]:
    """For each file in `language`, the one whose name differs only by its language, English if there is a choice."""
    stems: dict[str, dict[str, int]] = {}
    for index, file in enumerate(files):
        if tagged := _TAGGED.fullmatch(file.name):
            stems.setdefault(tagged["stem"], {})[tagged["language"].lower()] = index
    return {
        own: files[others.get("en", min(others.values()))]
        for others in stems.values()
        if (own := others.pop(_primary(language), None)) is not None and others
    }


def _read(file: Named, language: str) -> list[Source]:
    match _suffix(file):
        case ".csv" | ".tsv" | ".tab" | ".xlsx" | ".xlsm" | ".xls":
            headings = HEADINGS | {"text": (*HEADINGS["text"], language)}
            return _grouped(file.name, read_spreadsheet(file.data, ["text"], headings, MAX_BYTES))
        case ".jsonl" | ".ndjson" | ".json":
            return _grouped(file.name, _json_rows(decode_text(file.data, MAX_BYTES), language))
        case ".tmx" | ".xml":
            return _grouped(file.name, _tmx_rows(parse_xml(file.data), language), split=False)
    sentences = [SourceSentence(text) for text in split_sentences(read_text(file.data, MAX_BYTES))]
    return [Source(PurePosixPath(file.name).name, sentences)]


def _grouped(name: str, rows: Iterable[Row], *, split: bool = True) -> list[Source]:
    """Rows make one document if they name the same, or else if they have the same details."""
    sources: dict[tuple[str, ...], Source] = {}
    for _, row in rows:
        if not (text := clean_text(row["text"]).strip()):
            continue
        details = {key: value for key in DETAILS if (value := clean_text(row.get(key, "")).strip())}
        named = plain_digits(row.get("document", "")) or row.get("title")
        title = clean_text(row.get("title") or named or PurePosixPath(name).name)
        source = sources.setdefault((named,) if named else ("", *details.values()), Source(title, [], details))
        if split and not row.get("translation"):
            source.sentences += [SourceSentence(sentence) for sentence in split_sentences(text + "\n")]
        else:
            source.sentences.append(SourceSentence(text + "\n", clean_text(row.get("translation", "")).strip()))
    if not sources:
        raise InputError("The file is empty. Choose one that holds text.")
    return list(sources.values())


def _aligned(text: Named, translations: Named | None, document_ids: Named | None) -> Iterator[Row]:
    files = {"text": text, "translation": translations, "document": document_ids}
    columns = {key: _LINE_END.split(decode_text(file.data, MAX_BYTES).rstrip()) for key, file in files.items() if file}
    for key, lines in columns.items():
        if len(lines) != len(columns["text"]):
            raise InputError(
                "It has %(own)s lines and %(file)s has %(other)s, so they cannot be paired line by line.",
                own=len(columns["text"]),
                file=(files[key] or text).name,
                other=len(lines),
            )
    for number, cells in enumerate(zip(*columns.values(), strict=True), 1):
        yield number, {key: cell.strip() for key, cell in zip(columns, cells, strict=True)}


def _json_rows(text: str, language: str) -> Iterator[Row]:
    """An object a line, or one array of them. A translation may be an object by language, as in Hugging Face's sets."""
    names: dict[str, str | None] = {}
    for number, line in enumerate([text] if text.lstrip().startswith("[") else _LINE_END.split(text), 1):
        try:
            parsed = json.loads(line) if line.strip() else []
        except (ValueError, RecursionError) as error:
            raise InputError("Line %(row)s is not JSON. Give one object a line.", row=number) from error
        for item in parsed if isinstance(parsed, list) else [parsed]:
            row: dict[str, str] = {}
            for key, value in item.items() if isinstance(item, dict) else ():
                if key not in names:
                    names[key] = "text" if key == language else column_named(key, HEADINGS)
                if names[key] == "translation" and isinstance(value, dict):
                    row |= _by_language({code: own for code, own in value.items() if isinstance(own, str)}, language)
                elif (name := names[key]) and isinstance(value, str | int | float):
                    row[name] = str(value)
            if "text" not in row:
                raise InputError("Line %(row)s has no “text”.", row=number)
            yield number, row


def _tmx_rows(root: Element, language: str) -> Iterator[Row]:
    if local_name(root) != "tmx":
        raise InputError("This XML file is not TMX.")
    found = False
    for number, unit in enumerate(root.iter("{*}tu"), 1):
        etree.strip_elements(unit, *(f"{{*}}{name}" for name in _CODES), with_tail=False)
        texts = {
            variant.get(_XML_LANG) or variant.get("lang") or "": "".join(map(str, segment.itertext()))
            for variant in unit.iter("{*}tuv")
            for segment in variant.iter("{*}seg")
        }
        row = _by_language(texts, language)
        if "text" in row:
            found = True
            for prop in unit.iter("{*}prop"):
                if name := column_named(prop.get("type", "").removeprefix("x-"), HEADINGS):
                    row.setdefault(name, prop.text or "")
            if ":" in (own := unit.get("tuid", "")):
                row.setdefault("document", own.rpartition(":")[0])
            yield number, row
    if not found:
        raise InputError("This file has no text in the campaign's language, %(language)s.", language=language)


def _by_language(texts: dict[str, str], language: str) -> dict[str, str]:
    texts = {_primary(code): " ".join(text.split()) for code, text in texts.items()}
    own = {"text": texts.pop(_primary(language))} if _primary(language) in texts else {}
    return own | {"translation": texts.get("en") or next(iter(texts.values()), "")}


def _primary(language: str) -> str:
    return regex.split("[-_]", language)[0].lower()


def _suffix(file: Named) -> str:
    return PurePosixPath(file.name).suffix.lower()
