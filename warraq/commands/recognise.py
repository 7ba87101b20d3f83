"""Read scans or ink with no prompt, and write STEM.txt for each page, with a row for each line.

A picture that is over five times wider than high is taken as one line. With no --model, the aligner's own network
reads, which has seen only simulated handwriting and is much less accurate.
"""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from tqdm import tqdm

from handwriting.ink.files import load_ink
from handwriting.ink.picture import drawn
from handwriting.recognise.decoding import Lexicon, Ngrams
from handwriting.recognise.reader import Reader, along_line, lines_of, rough_reading
from handwriting.scans.decode import read_scans
from handwriting.segment.files import find_tasks
from handwriting.text.reading import read_text
from warraq.cli import CommandError, naming


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("paths", nargs="+", type=Path, metavar="PATH", help="a scan, an ink file, or a folder of them")
    parser.add_argument("--out", required=True, type=Path, metavar="DIR")
    parser.add_argument("--model", type=Path, metavar="FILE", help="made by `warraq train --recogniser`")
    parser.add_argument("--lexicon", type=Path, metavar="FILE", help="words to prefer")
    parser.add_argument(
        "--language-model", type=Path, metavar="FILE", help="plain text to learn character n-grams from"
    )


def run(args: Namespace) -> int:
    if not args.model and (args.lexicon or args.language_model):
        raise CommandError("--lexicon and --language-model need --model.")
    with naming(args.model):
        reader = args.model and Reader(args.model.read_bytes())

    def rows(path: Path) -> list[str]:
        with naming(path):
            return [along_line(row, reader.direction) for row in read_text(path.read_bytes()).splitlines()]

    lexicon = args.lexicon and Lexicon(word for row in rows(args.lexicon) for word in row.split())
    ngrams = args.language_model and Ngrams(rows(args.language_model))
    with naming(args.out):
        args.out.mkdir(parents=True, exist_ok=True)
    tasks, problems = find_tasks(args.paths, args.out, None, overlay=False)
    for task in tqdm(tasks, unit="page", delay=2, leave=False, disable=None):
        try:
            with naming(task.source):
                if args.out.samefile(task.source.parent):
                    raise CommandError(
                        f"{task.source}: the result could replace its prompt. Give --out another folder."
                    )
                lines = lines_of(
                    drawn(load_ink(task.source))
                    if task.page is None
                    else next(read_scans(task.source, [task.page])).grey
                )
                texts = [reader.read(line, lexicon, ngrams) for line in lines] if reader else rough_reading(lines)
                (args.out / f"{task.stem}.txt").write_text("".join(f"{text}\n" for text in texts), "utf-8")
        except CommandError as error:
            problems.append(str(error))
    print(*problems, sep="\n", end="\n" * bool(problems), file=sys.stderr)
    return int(bool(problems))
