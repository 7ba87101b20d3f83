"""Find the lines and words of scans or digital ink, and align them to the text in STEM.txt beside each file."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from handwriting.errors import InputError
from handwriting.formats.madcat import Document, madcat_xml
from handwriting.scans.decode import read_scans
from handwriting.segment.model import load_model
from handwriting.segment.overlay import overlay_png
from handwriting.segment.scan import segment_scan
from handwriting.text.prompts import prompt_from_text
from handwriting.text.reading import read_text


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("paths", nargs="+", type=Path, metavar="PATH", help="a scan, an ink file, or a folder of them")
    parser.add_argument("--out", required=True, type=Path, metavar="DIR", help="the folder for the results")
    parser.add_argument("--model", type=Path, metavar="FILE", help="a model made by `warraq train`")
    parser.add_argument("--overlay", action="store_true", help="also draw each result, as STEM.overlay.png")


def run(args: Namespace) -> int:
    args.out.mkdir(parents=True, exist_ok=True)
    model = load_model(args.model)
    status = 0
    for given in args.paths:
        for path in sorted(given.glob("*.*")) if given.is_dir() else [given]:
            if path.suffix == ".txt":
                continue
            try:
                text = path.with_suffix(".txt")
                prompt = prompt_from_text(read_text(text.read_bytes())) if text.exists() else None
                for scan in read_scans(path):
                    page = segment_scan(scan.grey, prompt, dpi=scan.dpi, model=model)
                    (args.out / f"{path.stem}.madcat.xml").write_bytes(madcat_xml(page, Document(path.stem, path.name)))
                    if args.overlay:
                        (args.out / f"{path.stem}.overlay.png").write_bytes(overlay_png(scan.grey, page))
            except InputError as error:
                print(f"{path}: {error}", file=sys.stderr)
                status = 1
    return status
