"""Find the lines and words of scans or digital ink, and align them to the text in STEM.txt beside each file.

Page N of a file of several pages is called STEM-N, and its text is in STEM-N.txt or else in STEM.txt.
"""

import multiprocessing
import os
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from pathlib import Path

import cv2
from tqdm import tqdm

from handwriting.segment.files import Task, find_tasks, run_task
from handwriting.segment.model import Model
from warraq.cli import naming


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("paths", nargs="+", type=Path, metavar="PATH", help="a scan, an ink file, or a folder of them")
    parser.add_argument("--out", required=True, type=Path, metavar="DIR", help="the folder for the results")
    parser.add_argument("--model", type=Path, metavar="FILE", help="a model made by `warraq train`")
    parser.add_argument("--overlay", action="store_true", help="also draw each result, as STEM.overlay.png")


def run(args: Namespace) -> int:
    if args.model:
        with naming(args.model):
            Model(args.model.read_bytes())
    with naming(args.out):
        args.out.mkdir(parents=True, exist_ok=True)
    tasks, problems = find_tasks(args.paths, args.out, args.model, overlay=args.overlay)
    for problem in problems:
        print(problem, file=sys.stderr)
    for note, failed in tqdm(_results(tasks), total=len(tasks), unit="page", delay=2, leave=False, disable=None):
        if note:
            tqdm.write(note, sys.stderr)
        if failed:
            problems.append(note)
    return 1 if problems else 0


def _results(tasks: list[Task]) -> Iterator[tuple[str, bool]]:
    """On every core. A page that kills its process is tried again by itself, and if it does so again, fails alone."""
    cores = os.process_cpu_count() or 1
    context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")  # a fork need not import
    cv2.setNumThreads(1)  # a forked process would wait for ever to stop threads that it did not inherit
    waiting, alone = list(tasks), False
    while waiting:
        batch = waiting[:1] if alone else list(waiting)
        pool = ProcessPoolExecutor(min(cores, len(batch)), context)
        try:
            for future in [pool.submit(run_task, task) for task in batch]:
                yield future.result()
                waiting.pop(0)
            alone = False
        except BrokenProcessPool:
            if alone:
                yield f"{waiting.pop(0).source}: reading this crashed the decoder. Save it as PNG.", True
            alone = not alone
        finally:
            pool.shutdown(cancel_futures=True)
