"""The segmenter's accuracy on each scored set, and its speed beside kraken's.

python benchmarks/segment.py [--shared ../shared] [--kraken PATH/bin/kraken] [--model FILE]

kraken needs an environment of its own: pip install kraken==7.1.1 torch==2.14.0 torchvision==0.29.0
"""

import argparse
import os
import runpy
import shutil
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from itertools import pairwise
from multiprocessing import get_context
from pathlib import Path

import cv2
import numpy as np

from handwriting.scans.decode import read_scans
from handwriting.segment.files import find_tasks, run_task

TARGETS: dict[str, dict[str, float]] = {
    "arabic": {"lines": 99, "words": 98, "marks": 97, "doubt": 70, "false_alarms": 1},
    "arabic-hard": {"lines": 95, "words": 93},
    "arabic-flow": {"lines": 98, "words": 97},
    "arabic-slips": {"words": 95, "slips": 80, "false_alarms": 1},
    "english": {"lines": 99.5, "words": 98.5},
    "french-ruled": {"lines": 99},
    "ink": {"lines": 98, "words": 97},
    "news": {"line_counts": 89},
}
CALIBRATED, BANDS = ("arabic", "arabic-hard", "english"), (-1, 0.5, 0.8, 0.95, 0.99, 1)
A4 = 297 / 210


def cpu_seconds(command: list[str | Path]) -> float:
    """Of the command and all its children, from start-up to exit."""
    before = os.times()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    after = os.times()
    return after.children_user + after.children_system - before.children_user - before.children_system


def scans_in(folder: Path) -> list[Path]:
    return [path for path in sorted(folder.glob("*.*")) if path.suffix != ".txt"]


def accuracy(shared: Path, segment: list[str | Path], work: Path) -> None:
    score, judged = runpy.run_path(str(shared / "score.py"))["score"], []
    print("| set | lines | words | other | CPU s a page |\n|---|---|---|---|---|")
    for name in TARGETS:
        folder = shared / "corpus" / name
        runs = {name: folder}
        if name == "news":
            runs["news, no prompts"] = work / "bare"
            (work / "bare").mkdir()
            for path in scans_in(folder):
                shutil.copy(path, work / "bare")
        for label, source in runs.items():
            seconds = cpu_seconds([*segment, source, "--out", work / label])
            scored = (tally := score(folder, work / label)).figures()
            judged += tally.judged if name in CALIBRATED else []
            cells = {figure: f"{scored[figure]:.1f} ({target:g})" for figure, target in TARGETS[name].items()}
            lines, words = cells.pop("lines", ""), cells.pop("words", "")
            other = ", ".join(f"{figure} {cell}" for figure, cell in cells.items())
            print(f"| {label} | {lines} | {words} | {other} | {seconds / scored['pages']:.2f} |", flush=True)
    print("\n| confidence | words | its mean, % | right, % |\n|---|---|---|---|")
    for low, high in pairwise(BANDS):
        band = [word for word in judged if low < word[0] <= high]
        mean, right = 100 * np.mean(band, axis=0)
        print(f"| {max(low, 0)} to {high} | {len(band):,} | {mean:.1f} | {right:.1f} |")


def decoding_share(news: Path, work: Path, rounds: int = 5) -> None:
    """Each page is decoded, and then done from its file to its XML, so that both meet the same machine."""
    tasks, shares = find_tasks([news], work, None, overlay=False)[0], []
    for _ in range(rounds):
        decoding = whole = 0.0
        for task in tasks:
            start = time.process_time()
            next(read_scans(task.source))
            decoded = time.process_time()
            run_task(task)
            decoding, whole = decoding + decoded - start, whole + time.process_time() - decoded
        shares.append(100 * decoding / whole)
    print(f"\nDecoding is {np.median(shares):.0f}% of the time on news (50): {min(shares):.0f} to {max(shares):.0f}.")


def speed(news: Path, segment: list[str | Path], kraken: Path, work: Path) -> None:
    """kraken reads no HEIC, so it is handed decoded pages, and that time is not counted against it."""
    pages = scans_in(news)
    inputs: list[str | Path] = []
    for path in pages:
        grey = next(read_scans(path)).grey
        missing = max(round(grey.shape[1] * A4) - len(grey), 0)
        cv2.imwrite(str(work / f"{path.stem}.png"), np.pad(grey, ((0, missing), (0, 0)), constant_values=255))
        inputs += ["-i", work / f"{path.stem}.png", work / f"{path.stem}.json"]
    theirs = cpu_seconds([kraken, "--device", "cpu", *inputs, "segment", "-bl", "-d", "horizontal-rl"])
    ours = cpu_seconds([*segment, news, "--out", work / "timed"])
    print(f"\nCPU s a page on news: kraken {theirs / len(pages):.2f}, Warraq {ours / len(pages):.3f}")
    print(f"Warraq does {theirs / ours:.1f} times as many pages a CPU second (20).")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--shared", type=Path, default=Path(__file__).parents[2] / "shared")
    parser.add_argument("--kraken", type=Path, default=shutil.which("kraken"))
    parser.add_argument("--model", type=Path)
    args = parser.parse_args()
    command = [sys.executable, "-m", "warraq", "segment", *(["--model", args.model] if args.model else [])]
    print("Per cent, with each target in brackets. That of false_alarms is a ceiling.\n")
    with tempfile.TemporaryDirectory() as temporary:
        accuracy(args.shared, command, Path(temporary))
        os.environ["OPENBLAS_NUM_THREADS"] = "1"  # as the command has it, so in a new process
        with ProcessPoolExecutor(1, get_context("spawn")) as pool:
            pool.submit(decoding_share, args.shared / "corpus" / "news", Path(temporary)).result()
        if args.kraken:
            speed(args.shared / "corpus" / "news", command, args.kraken, Path(temporary))
        else:
            print("\nGive --kraken for the ratio of speeds.")
