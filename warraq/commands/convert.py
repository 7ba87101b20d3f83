"""Convert digital ink (DHW, InkML, UNIPEN, IAM-OnDB) or ground truth (MADCAT, GEDI, PAGE, ALTO).

OUT's suffix gives the format: .inkml, .unp, .madcat.xml, .gedi.xml, .page.xml, .page2013.xml, .alto.xml or .txt.
"""

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path

from handwriting.formats.inkml import inkml_bytes
from handwriting.formats.truth import MAX_BYTES, WRITERS, read_truth
from handwriting.formats.writing import Document
from handwriting.ink.files import is_ink, load_ink
from handwriting.ink.unipen import unipen_bytes
from handwriting.page import Page
from handwriting.text.reading import clean_text
from warraq.cli import CommandError, naming

_INK = {".inkml": inkml_bytes, ".unp": unipen_bytes, ".unipen": unipen_bytes, ".dat": unipen_bytes}


def _text(page: Page, _document: Document) -> bytes:
    texts = page.texts
    return "".join(page.text_of(line, texts) + "\n" for line in page.lines).encode()


_TRUTH = {f".{name}.xml": writer for name, writer in WRITERS.items()} | {".txt": _text}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("source", type=Path, metavar="IN")
    parser.add_argument("target", type=Path, metavar="OUT")


def run(args: Namespace) -> int:
    suffix = next((own for own in (*_INK, *_TRUTH) if args.target.name.lower().endswith(own)), None)
    if suffix is None:
        raise CommandError(f"{args.target}: its name must end in one of {', '.join([*_INK, *_TRUTH])}.")
    with naming(args.source):
        if args.target.exists() and args.target.samefile(args.source):
            raise CommandError(f"{args.target}: the result would replace the file that is read.")
        if suffix in _INK:
            data = _INK[suffix](load_ink(args.source))  # type: ignore[operator]
        elif is_ink(args.source):
            raise CommandError(f"{args.source}: this is digital ink, so OUT must end in .inkml or .unp.")
        else:
            with args.source.open("rb") as file:
                page, document = read_truth(file.read(MAX_BYTES + 1))
            data = _TRUTH[suffix](page, replace(document, id=document.id or clean_text(args.source.stem)))
    with naming(args.target):
        args.target.parent.mkdir(parents=True, exist_ok=True)
        args.target.write_bytes(data)
    return 0
