"""Train the baselines and measure them on other people's handwriting. Needs the `train` extra and ../shared.

python benchmarks/baselines.py lines [--model FILE]   # trains, unless FILE exists
python benchmarks/baselines.py characters
python benchmarks/baselines.py ink
"""

import argparse
import json
import os
import re
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from zipfile import ZipFile

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
import cv2
import numpy as np

from handwriting.recognise.decoding import Lexicon, Ngrams
from handwriting.recognise.reader import Reader, along_line, bare_word
from handwriting.recognise.scoring import Pair, score
from handwriting.segment.paper import find_ink
from handwriting.segment.strips import LineInk
from handwriting.text.reading import read_text
from handwriting.text.sources import Named, read_sources
from handwriting.text.tables import read_table
from warraq.cli import main as warraq

CORPUS = Path(__file__).parents[2] / "shared" / "corpus"
FOLDS = 5
MARK = 30  # pixels: the largest dot or vowel mark, and its furthest from its word


def labelled() -> Iterator[tuple[str, str, LineInk]]:
    """The lines and the labelled words of `arabic`, each with the ink that the truth gives it.

    The words' labels leave dots out, so each small piece of a line goes to the word of that line that is nearest.
    """
    for path in sorted((CORPUS / "arabic" / "truth").glob("*.json")):
        picture = next(own for own in (CORPUS / "arabic").glob(f"{path.stem}.*") if own.suffix != ".txt")
        ink = find_ink(cv2.imread(str(picture), cv2.IMREAD_GRAYSCALE))
        pixels, (across, down) = ink.pixels, ink.scale
        at = ((pixels.ys + 0.5) * down).astype(int), ((pixels.xs + 0.5) * across).astype(int)
        lines, words = (_labels(path.with_suffix(f".{kind}.png"))[at] for kind in ("lines", "words"))
        for label, text in enumerate(picture.with_suffix(".txt").read_text().splitlines(), 1):
            yield "lines", text, LineInk(pixels[line := lines == label])
            named = np.flatnonzero(line & (words > 0))
            for piece in np.unique(pixels.pieces[line & (words == 0)]) if len(named) else ():
                mark = line & (words == 0) & (pixels.pieces == piece)
                xs, ys = pixels.xs[mark], pixels.ys[mark]
                apart = np.hypot(pixels.xs[named] - xs.mean(), (pixels.ys[named] - ys.mean()) / 2)
                if max(np.ptp(xs), np.ptp(ys)) * across < MARK and apart.min() * across < MARK:
                    words[mark] = words[named[apart.argmin()]]
        for word in json.loads(path.read_text())["words"]:
            if (own := words == word.get("label")).any():
                yield "words", word["text"], LineInk(pixels[own])


def _labels(path: Path) -> Any:
    labels = np.asarray(cv2.imread(str(path), cv2.IMREAD_UNCHANGED))
    return np.where(labels > 0, labels, cv2.dilate(labels, np.ones((5, 5), np.uint8)))


def lines(model: Path) -> None:
    table = CORPUS / "arabic-lines" / "lines.tsv"
    if not model.exists():
        start = time.monotonic(), time.process_time()
        warraq(["train", str(table), "--out", str(model), "--recogniser"])
        print(
            f"Trained in {(time.monotonic() - start[0]) / 60:.1f} minutes, "
            f"{(time.process_time() - start[1]) / 60:.1f} of CPU."
        )
    reader, found = Reader(model.read_bytes()), list(labelled())
    news = read_text((CORPUS / "text" / "newstest2019-ref.arb.txt").read_bytes()).splitlines()
    known = [along_line(row["text"], "rtl") for _, row in read_table(read_text(table.read_bytes()), ["text"])]
    vocabulary = Counter(word for text in known + news for word in text.split() if word.isalpha())
    aids: dict[str, dict[str, Any]] = {"alone": {}, "with n-grams of the news": {"ngrams": Ngrams(news)}}
    aids["with n-grams and a lexicon of the news and the training lines"] = {
        "ngrams": Ngrams(known + news),
        "lexicon": Lexicon(vocabulary),
    }
    for name, aid in aids.items():
        print(
            f"Lines, {name}:",
            score(Pair(text, reader.read(ink, **aid)) for kind, text, ink in found if kind == "lines")["all"]["all"],
        )
    words = [(bare_word(text), ink) for kind, text, ink in found if kind == "words" and any(map(str.isalpha, text))]
    own = [along_line(text, "rtl") for text, _ in words]
    memories = read_sources([Named(path.name, path.read_bytes()) for path in (CORPUS / "text").glob("*.tmx")], "ar")[0]
    more = " ".join(news + [sentence.text for source in memories for sentence in source.sentences]).split()
    others = [*(word for word, _ in vocabulary.most_common()), *filter(None, map(bare_word, more))]
    for size, tested in ((2000, words), (5000, words[::3]), (20_000, words[::8])):
        lexicon = Lexicon(list(dict.fromkeys(own + others))[:size])  # the tested words, and the commonest others
        right = sum(reader.read_word(ink, lexicon) == text for text, ink in tested)
        print(f"Words, lexicon of {len(lexicon.words)}: {100 * right / len(tested):.1f}% of {len(tested)}")


def characters() -> None:
    from handwriting.recognise.features import normalised
    from handwriting.training.characters import accuracies

    def measured(*sets: tuple[Any, Any]) -> dict[str, float]:
        pairs = ((np.stack(list(map(normalised, pictures))), np.array(labels)) for pictures, labels in sets)
        return accuracies(*(part for pair in pairs for part in pair))

    pictures, labels = _digits()
    folds = []
    for fold in range(FOLDS):
        tested = np.arange(len(labels)) * FOLDS // len(labels) == fold
        folds.append(measured((pictures[~tested], labels[~tested]), (pictures[tested], labels[tested])))
        print(f"Digits, fold {fold + 1}:", folds[-1], flush=True)
    print("Digits:", {name: round(sum(own[name] for own in folds) / FOLDS, 2) for name in folds[0]})
    print("Letters:", measured(*_letters()))


def _letters() -> list[tuple[Any, Any]]:
    """AHCD's own split, by writer. Its pictures are stored transposed."""
    archive = ZipFile(CORPUS / "characters" / "ahcd_csv.zip")

    def table(part: str) -> Any:
        return np.loadtxt(
            archive.open(next(name for name in archive.namelist() if part in name)), np.uint8, delimiter=","
        )

    return [
        (table(f"{part}Images").reshape(-1, 32, 32).transpose(0, 2, 1), table(f"{part}Label") - 1)
        for part in ("Train", "Test")
    ]


def _digits() -> tuple[Any, Any]:
    """MADBase's test half has 100 writers, in order. So each fold tests on 20 writers that it did not learn from."""
    archive = ZipFile(CORPUS / "characters" / "madbase_test_images.zip")
    named = sorted(
        (*map(int, re.findall(r"\d+", Path(name).name)), name) for name in archive.namelist() if name.endswith(".png")
    )
    pictures = [
        cv2.imdecode(np.frombuffer(archive.read(str(row[-1])), np.uint8), cv2.IMREAD_GRAYSCALE) for row in named
    ]
    return np.stack(pictures), np.array([row[1] for row in named])


def ink(steps: int = 800) -> None:
    """No real Arabic ink is at hand, so the hands are simulated: 150 to learn from, and 20 others to test."""
    from handwriting.ink.picture import drawn
    from handwriting.segment.model import load_model
    from handwriting.simulate.sheet import simulated_ink
    from handwriting.text.prompts import prompt_from_text
    from handwriting.training.adapt import example
    from handwriting.training.recogniser import train_recogniser

    words = read_text((CORPUS / "text" / "newstest2019-ref.arb.txt").read_bytes()).split()
    texts = [" ".join(words[at : at + 6]) for at in range(0, 6 * 4 * 170, 6)]
    examples = [
        example(drawn(simulated_ink(prompt_from_text(text), seed=n // 4)), text) for n, text in enumerate(texts)
    ]
    for own_steps in (10, steps):
        reader = Reader(train_recogniser(load_model(), examples[:600], steps=own_steps, seed=0))
        pairs = (Pair(text, reader.read(one.ink)) for text, one in zip(texts[600:], examples[600:], strict=True))
        print(f"Simulated ink, after {own_steps} steps:", score(pairs)["all"]["all"])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("which", choices=["lines", "characters", "ink"])
    parser.add_argument("--model", type=Path, default=Path.home() / ".cache" / "warraq-recogniser.onnx")
    args = parser.parse_args()
    lines(args.model) if args.which == "lines" else {"characters": characters, "ink": ink}[args.which]()
