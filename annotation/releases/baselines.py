"""Recognisers trained on a release's training pages, and tried on its others."""

from collections import Counter, defaultdict
from typing import Any, cast

import numpy as np
from django.conf import settings

from annotation.releases.models import Release
from annotation.truth.models import Truth, Version
from annotation.truth.services import surface_of
from handwriting.editing.measure import true_lines
from handwriting.page import Status
from handwriting.recognise.decoding import Lexicon, Ngrams
from handwriting.recognise.features import normalised
from handwriting.recognise.reader import Reader, along_line, bare_word
from handwriting.recognise.scoring import Pair, score
from handwriting.segment.model import load_model
from handwriting.segment.strips import LineInk
from handwriting.text.prompts import line_text

MOST_PAGES = {"train": 300, "test": 40}  # which bounds the time and memory
MOST_WORDS = 1000  # tested against each lexicon
LEXICONS = (2000, 5000, 20_000)


def baselines_of(release: Release) -> dict[str, Any]:
    """Each figure by its name, or under "note" why there is none."""
    try:
        from handwriting.training import adapt, characters, recogniser
    except ImportError:
        return {"note": "No baseline was run, since the workers lack Warraq's train extra."}
    found: dict[str, Any] = {}
    for medium in ("scan", "ink"):
        train, test = (_gather(release, medium, part) for part in MOST_PAGES)
        if train["lines"] and test["lines"]:
            examples = [adapt.Example(*line) for line in train["lines"]]
            steps = min(settings.BASELINE_STEPS, 20 * len(examples))
            reader = Reader(recogniser.train_recogniser(load_model(), examples, steps=steps, seed=0))
            found |= {f"{medium}: {name}": figure for name, figure in _reading(reader, train, test).items()}
        classes = sorted({text for _, text in train["cells"]})
        if len(classes) > 1 and (tested := [own for own in test["cells"] if own[1] in classes]):
            sets = [
                (np.stack([own[0] for own in part]), np.array([classes.index(own[1]) for own in part]))
                for part in (train["cells"], tested)
            ]
            found |= {
                f"{medium}: isolated characters right, %, by {name}": own
                for name, own in characters.accuracies(*sets[0], *sets[1]).items()
            }
    return found or {"note": "No baseline was run, since it takes both training pages and dev or eval pages."}


def _gather(release: Release, medium: str, part: str) -> dict[str, list[Any]]:
    pages = release.pages.filter(
        metadata__medium=medium, version__capture__in=Truth.objects.exclude(surface=None).values("capture")
    )
    pages = pages.filter(metadata__partition="train") if part == "train" else pages.exclude(metadata__partition="train")
    found: dict[str, list[Any]] = defaultdict(list)
    for frozen in pages.order_by("key")[: MOST_PAGES[part]]:
        version = cast(Version, frozen.version)
        page, surface = version.page, surface_of(version.capture)
        page.regions = [region for region in page.regions if part == "train" or region.kind != "shared"]
        found["lines"] += true_lines(page, surface)
        texts, grid = page.texts, frozen.metadata["kind"] == "grid"
        for word in page.words if grid or part == "test" else ():
            if word.status is Status.OK and texts[word.id] and (ink := surface.held_by(word)).any():
                sample = normalised(surface.picture(ink)[0]) if grid else LineInk(surface.pixels(ink))
                found["cells" if grid else "words"].append((sample, texts[word.id]))
    return found


def _reading(reader: Reader, train: dict[str, list[Any]], test: dict[str, list[Any]]) -> dict[str, float]:
    known = [along_line(line_text(prompt.lines[0]), reader.direction) for _, prompt in train["lines"]]
    figures: dict[str, float] = {"lines learned from": len(known), "lines tested": len(test["lines"])}
    for name, ngrams in (("", None), (" with n-grams", Ngrams(known))):
        rates = score(
            Pair(line_text(prompt.lines[0]), reader.read(ink, ngrams=ngrams)) for ink, prompt in test["lines"]
        )["all"]["all"]
        figures |= {f"{measure}{name}, %": rates[measure] for measure in ("CER", "WER")}
    words = [(ink, bare_word(text)) for ink, text in test["words"] if bare_word(text)][:MOST_WORDS]
    asked = [along_line(text, reader.direction) for _, text in words]
    vocabulary = list(
        dict.fromkeys(
            [
                *asked,
                *(word for word, _ in Counter(filter(None, map(bare_word, " ".join(known).split()))).most_common()),
            ]
        )
    )
    for size in sorted({min(size, len(vocabulary)) for size in LEXICONS}) if words else ():
        lexicon = Lexicon(vocabulary[:size])
        figures[f"words right of a lexicon of {size}, %"] = round(
            100 * sum(reader.read_word(ink, lexicon) == text for ink, text in words) / len(words), 1
        )
    return figures
