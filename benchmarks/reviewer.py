"""A scripted reviewer corrects a scored set to its truth through the editor's operations, which are counted and timed.

python benchmarks/reviewer.py [--set arabic] [--shared ../shared]

It knows which words are wrong, as a person sees it. For each it uses the simplest tool that helps: a boundary, a click
on a piece of ink, a box, and last a lasso. A word is right as score.py has it, and score.py checks the result.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import cv2
import numpy as np

from handwriting.editing import operations as op
from handwriting.editing.apply import apply
from handwriting.editing.first import read_scan
from handwriting.errors import InputError
from handwriting.formats.madcat import madcat_xml
from handwriting.formats.writing import Document
from handwriting.page import Frame, Point, Status
from handwriting.scans.decode import read_scans
from handwriting.segment.model import load_model
from handwriting.text.prompts import prompt_from_text
from handwriting.text.reading import read_text

RIGHT = 0.9  # of the joint ink
MOST_ROUNDS = 6


class Reviewer:
    def __init__(self, scan: Path, truth: Path) -> None:
        grey, prompt = next(read_scans(scan)).grey, prompt_from_text(read_text(scan.with_suffix(".txt").read_bytes()))
        self.model, (height, width) = load_model(), grey.shape
        areas = [("text", (0, 0, width, height))]
        self.page, self.surface = read_scan(grey, Frame(width, height), prompt, areas, self.model, ruled=False)
        self.labels = np.asarray(cv2.imread(str(truth.with_suffix(".words.png")), cv2.IMREAD_UNCHANGED))
        self.sizes = np.bincount(self.labels.ravel())
        words = zip(prompt.tokens, json.loads(truth.read_text())["words"], strict=True)
        self.wanted = {token.id: word["label"] for token, word in words if word.get("label") and "slip" not in word}
        self.used: list[str] = []
        self.seconds: list[float] = []

    def correct(self) -> None:
        for _ in range(MOST_ROUNDS):
            for token in self.wanted:
                if self.faults(token):
                    self.mend(token)

    def mend(self, token: str) -> None:
        before, fewest, best = self.page, self.all_faults(), None
        for operation in list(self.tools(token)):
            with suppress(InputError):
                start = time.perf_counter()
                self.page = apply(before, self.surface, operation, self.model)
                self.seconds.append(time.perf_counter() - start)
                if (faults := self.all_faults()) < fewest:
                    fewest, best = faults, (self.page, type(operation).__name__)
                    if not self.faults(token):
                        break
        self.page = best[0] if best else before
        self.used += [best[1]] if best else []

    def all_faults(self) -> float:
        return sum(map(self.faults, self.wanted))

    def faults(self, token: str) -> float:
        """None if it is right. Otherwise about one for each thing to mend, and less as it comes nearer."""
        word = next((word for word in self.page.words if word.token == token), None)
        if word is None:
            return 3
        left, top, width, height = cv2.boundingRect(corners := np.array(word.outline, np.int32))
        inside = cv2.fillPoly(np.zeros((height, width), np.uint8), [corners - (left, top)], (1,)) > 0
        held = self.labels[top : top + height, left : left + width][inside]
        own = int((held == self.wanted[token]).sum())
        share = own / (np.count_nonzero(held) + self.sizes[self.wanted[token]] - own)
        return (0 if share >= RIGHT else 2 - share) + (word.status is not Status.OK)

    def tools(self, token: str) -> Iterator[op.Operation]:
        true = (self.labels == self.wanted[token]).astype(np.uint8)
        left, top, width, height = cv2.boundingRect(true)
        box = [(left + x, top + y) for x, y in ((-3, -3), (width + 3, -3), (width + 3, height + 3), (-3, height + 3))]
        words = list(self.page.words)
        word = next((word for word in words if word.token == token), None)
        if word is None:
            yield op.Pin(token, box)
            return
        if word.status is not Status.OK:
            yield op.Describe(word.id, Status.OK)
        start, end = (left + width + 2, left - 2)[:: 1 if self.page.direction == "rtl" else -1]
        yield op.MoveBoundary(word.id, start)
        yield from (op.MoveBoundary(following.id, end) for following in words[words.index(word) + 1 :][:1])
        surface = self.surface
        xs, ys = surface.across.astype(int), ((surface.ys + 0.5) * surface.scale[1]).astype(int)
        ought, has = cv2.dilate(true, np.ones((3, 3), np.uint8))[ys, xs] > 0, surface.held_by(word)
        for wrong, taker in ((ought & ~has, word.id), (has & ~ought, "")):
            if wrong.any():
                piece = np.flatnonzero(wrong & (surface.pieces == np.bincount(surface.pieces[wrong]).argmax()))
                yield op.Give((int(xs[piece[len(piece) // 2]]), int(ys[piece[len(piece) // 2]])), word=taker)
        yield op.Pin(word.id, box)
        yield op.Reshape(word.id, lasso(true))
        yield op.Reshape(word.id, lasso(true, tight=True))


def lasso(ink: np.ndarray, *, tight: bool = False) -> list[Point]:
    """Round the ink as a whole, or along the top and bottom of every few columns."""
    ys, xs = np.nonzero(ink)
    if not tight:
        return [(x, y) for x, y in cv2.convexHull(np.column_stack([xs, ys]))[:, 0].tolist()]
    columns = [(int(x), ys[abs(xs - x) <= 3]) for x in np.unique(xs // 4 * 4 + 2)]
    return [(x, int(own.min()) - 1) for x, own in columns] + [(x, int(own.max()) + 1) for x, own in columns[::-1]]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--set", default="arabic")
    parser.add_argument("--shared", type=Path, default=Path(__file__).parents[2] / "shared")
    args = parser.parse_args()
    folder, used, seconds, count = args.shared / "corpus" / args.set, Counter[str](), [], 0
    with tempfile.TemporaryDirectory() as out:
        for truth in sorted((folder / "truth").glob("*.json")):
            scan = next(path for path in folder.glob(f"{truth.stem}.*") if path.suffix != ".txt")
            (reviewer := Reviewer(scan, truth)).correct()
            Path(out, f"{truth.stem}.madcat.xml").write_bytes(madcat_xml(reviewer.page, Document("page", scan.name)))
            used.update(reviewer.used)
            seconds += reviewer.seconds
            count += len(reviewer.wanted)
        scored = json.loads(subprocess.check_output([sys.executable, args.shared / "score.py", folder, out]))
    print(f"{100 * used.total() / count:.2f} corrections in 100 words, over {count} words: {dict(used)}")
    print(f"Afterwards {scored['words']}% of the words are right, with {scored['false_alarms']}% false alarms.")
    median, slow = 1000 * np.percentile(seconds, [50, 95])
    print(f"An operation takes {median:.0f} ms at the median, and {slow:.0f} at the 95th centile.")
