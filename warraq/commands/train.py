"""Adapt the aligner's model to line images with their text. It can learn a new script, or a kind of hand.

The table has the columns `file` and `text`. Give the result to `warraq segment --model`. With --recogniser, it is a
baseline for `warraq recognise --model` instead.
"""

import sys
from argparse import ArgumentParser, Namespace
from importlib.util import find_spec
from pathlib import Path

from tqdm import tqdm

from handwriting.errors import InputError
from handwriting.scans.decode import read_scans
from handwriting.segment.model import load_model
from handwriting.text.reading import MAX_BYTES, read_text
from handwriting.text.tables import read_table
from handwriting.training import ADAPTATION_STEPS, RECOGNISER_STEPS
from warraq.cli import CommandError, naming


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("table", type=Path, metavar="LINES.tsv", help="its files are relative to its own folder")
    parser.add_argument("--out", required=True, type=Path, metavar="FILE")
    parser.add_argument("--model", type=Path, metavar="FILE", help="the model to start from (default: the shipped one)")
    parser.add_argument("--steps", type=int, metavar="N", help="more steps take longer and learn more")
    parser.add_argument("--recogniser", action="store_true", help="train a recogniser, which needs no prompt")
    parser.add_argument("--seed", type=int, default=0, metavar="N")


def run(args: Namespace) -> int:
    with naming(args.table), args.table.open("rb") as file:
        rows = read_table(read_text(file.read(MAX_BYTES + 1)), ["file", "text"])
    with naming(args.model):
        model = load_model(args.model)
    with naming(args.out):  # now, and not after the training
        args.out.parent.mkdir(parents=True, exist_ok=True)
    if args.out.is_dir():
        raise CommandError(f"{args.out} is a folder. Give --out the name of a file.")
    if not (find_spec("torch") and find_spec("onnx")):
        raise CommandError('training needs PyTorch. In the project\'s folder, run: pip install ".[train]"')
    from handwriting.training.adapt import adapt, example
    from handwriting.training.recogniser import train_recogniser

    examples = []
    for number, row in tqdm(rows, "Reading", unit="line", delay=1):
        path = args.table.parent / row["file"].replace("\\", "/")
        try:
            with naming(f"{args.table}, row {number}, {row['file']}"):
                examples.append(example(next(read_scans(path)).grey, row["text"]))
        except CommandError as error:
            tqdm.write(str(error), sys.stderr)
    with naming(args.table):
        if not examples:
            raise InputError("No row gives a line to learn from.")
        train, steps = (train_recogniser, RECOGNISER_STEPS) if args.recogniser else (adapt, ADAPTATION_STEPS)
        args.out.write_bytes(train(model, examples, steps=args.steps or steps, seed=args.seed))
    print(f"Wrote {args.out}, adapted to {len(examples)} of {len(rows)} lines.")
    return int(len(examples) < len(rows))
