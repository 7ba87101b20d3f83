"""Segmenting files on disk: which pages there are, where their prompts lie, and what is written for each."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import cv2

from handwriting.errors import InputError
from handwriting.formats.inkml import inkml_bytes
from handwriting.formats.madcat import madcat_xml
from handwriting.formats.writing import Document
from handwriting.ink import files as inks
from handwriting.page import FindingKind, Frame, Page, Prompt
from handwriting.scans.bundle import Bundle
from handwriting.scans.decode import read_scans
from handwriting.scans.files import SUFFIXES
from handwriting.segment.model import load_model
from handwriting.segment.overlay import ink_overlay_png, overlay_png
from handwriting.segment.scan import segment_scan
from handwriting.segment.strokes import segment_ink
from handwriting.text.prompts import prompt_from_text
from handwriting.text.reading import MAX_BYTES, clean_text, read_text

OVERLAY = ".overlay.png"
_NOTES = {
    FindingKind.BLANK: "no writing was found.",
    FindingKind.WRONG_PROMPT: "the writing does not seem to be its prompt, so no word was matched.",
}


@dataclass(frozen=True)
class Task:
    source: Path
    page: int | None  # from 0; None for digital ink
    stem: str
    out: Path
    model: Path | None
    overlay: bool


def find_tasks(paths: Sequence[Path], out: Path, model: Path | None, *, overlay: bool) -> tuple[list[Task], list[str]]:
    """A task for each page, and a message for each file that gives none."""
    tasks: dict[tuple[str, bool], Task] = {}
    problems = []
    for given in paths:
        files = _scans_in(given) if given.is_dir() else [given]
        if not files:
            problems.append(f"{given}: this folder holds no scan or ink file.")
        for path in files:
            try:
                for page, stem in _pages(path):
                    first = tasks.setdefault(
                        (stem.casefold(), page is None), Task(path, page, stem, out, model, overlay)
                    )
                    if not first.source.samefile(path):
                        raise InputError(
                            "Its result would replace that of %(other)s. Rename one.", other=str(first.source)
                        )
            except (InputError, OSError) as error:
                problems.append(_said(path, error))
    return list(tasks.values()), problems


def run_task(task: Task) -> tuple[str, bool]:
    """What there is to say about the page, if anything, and whether it failed."""
    cv2.setNumThreads(1)  # each core has a page of its own
    texts = (
        task.source.with_name(stem + suffix) for stem in (task.stem, task.source.stem) for suffix in (".txt", ".TXT")
    )
    text = next(filter(Path.is_file, texts), None)
    try:
        prompt = _prompt(text) if text else None
    except (InputError, OSError) as error:
        return _said(text, error), True
    name = task.source if task.stem == task.source.stem else f"{task.source}, page {(task.page or 0) + 1}"
    try:
        page = _segment_ink(task, prompt) if task.page is None else _segment_scan(task, task.page, prompt)
    except (InputError, OSError) as error:
        return _said(name, error), True
    return next((f"{name}: {_NOTES[finding.kind]}" for finding in page.findings if finding.kind in _NOTES), ""), False


def _segment_scan(task: Task, index: int, prompt: Prompt | None) -> Page:
    scan = next(read_scans(task.source, [index]))
    height, width = scan.grey.shape
    page = segment_scan(scan.grey, prompt, frame=Frame(width, height, per_inch=scan.dpi), model=load_model(task.model))
    document = Document(clean_text(task.stem), clean_text(task.source.name))
    (task.out / f"{task.stem}.madcat.xml").write_bytes(madcat_xml(page, document))
    if task.overlay:
        (task.out / f"{task.stem}{OVERLAY}").write_bytes(overlay_png(scan.grey, page))
    return page


def _segment_ink(task: Task, prompt: Prompt | None) -> Page:
    target = task.out / f"{task.stem}.inkml"
    if target.exists() and target.samefile(task.source):
        raise InputError("The result would replace this file. Give --out another folder.")
    ink = inks.load_ink(task.source)
    page = segment_ink(ink, prompt, model=load_model(task.model))
    target.write_bytes(inkml_bytes(ink, page))
    if task.overlay:
        (task.out / f"{task.stem}{OVERLAY}").write_bytes(ink_overlay_png(ink, page))
    return page


def _scans_in(folder: Path) -> list[Path]:
    files = (path for path in sorted(folder.iterdir()) if path.is_file() and not path.name.startswith("."))
    return [
        path
        for path in files
        if (path.suffix.lower() in {*SUFFIXES, ".inkml", ".dhw"} and not path.name.endswith(OVERLAY))
        or (path.suffix.lower() in inks.SUFFIXES and inks.is_ink(path))
    ]


def _pages(path: Path) -> Iterator[tuple[int | None, str]]:
    if path.suffix.lower() in (".inkml", ".dhw") or inks.is_ink(path):
        yield None, path.stem
        return
    with path.open("rb") as file:
        count = len(Bundle(file))
    yield from ((page, f"{path.stem}-{page + 1}" if count > 1 else path.stem) for page in range(count))


def _prompt(path: Path) -> Prompt:
    with path.open("rb") as file:
        return prompt_from_text(read_text(file.read(MAX_BYTES + 1)))


def _said(name: object, error: InputError | OSError) -> str:
    return f"{error.filename or name}: {error.strerror}." if isinstance(error, OSError) else f"{name}: {error}"
