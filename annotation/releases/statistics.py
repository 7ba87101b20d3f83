"""The figures that the three corpus papers report, from the summaries of a release's pages."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any

import regex

from collection.campaigns.models import Partition
from handwriting.text.coverage import arabic_shapes, word_paws, word_shapes

_WORD = regex.compile(r"[\p{L}\p{M}\p{N}\u200c]+")
_BY = ("implement", "paper", "speed", "legibility", "genre", "topic", "medium", "kind")


def statistics(
    pages: Iterable[tuple[dict[str, str], dict[str, Any]]], writers: dict[str, dict[str, str]], source: Iterable[str]
) -> dict[str, Any]:
    """`pages` are each one's metadata and summary. `source` is all the campaign's text, written or not."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    words: dict[str, Counter[str]] = defaultdict(Counter)
    distinct: dict[tuple[str, str], set[object]] = defaultdict(set)
    by: dict[str, Counter[str]] = defaultdict(Counter)
    for metadata, summary in pages:
        tokens = _WORD.findall(" ".join(summary["lines"]))
        found = {
            "writers": [metadata["writer"]],
            "unexposed writers": [metadata["writer"]] * (metadata["exposure"] == "unexposed"),
        }
        found |= {"prompt pages": [f"{metadata['source']} {metadata['source_page']}"]}
        grams = {
            f"distinct {n}-grams": [hash(own) for own in zip(*(tokens[at:] for at in range(n)), strict=False)]
            for n in (1, 2, 3)
        }
        for partition in (metadata["partition"], "all"):
            counts[partition].update(summary["counts"], pages=1, lines=len(summary["lines"]))
            words[partition].update(tokens)
            for name, own in (found | grams).items():
                distinct[partition, name].update(own)
        by["line attributes"].update(summary["attributes"])
        for name in _BY:
            by[name][metadata.get(name, "")] += 1
    partitions = [own for own in (*Partition.values, "all") if own in counts]
    return {
        "partitions": {
            own: _partition(counts[own], words[own], words["train"])
            | {name: len(found) for (key, name), found in distinct.items() if key == own}
            for own in partitions
        },
        "pages_by": {name: dict(sorted(own.items())) for name, own in by.items() if set(own) - {""}},
        "writers_by": {
            trait: {
                own: dict(
                    sorted(
                        Counter(
                            writers.get(str(writer), {}).get(trait, "") for writer in distinct[own, "writers"]
                        ).items()
                    )
                )
                for own in partitions
            }
            for trait in sorted(next(iter(writers.values()), ()))
        },
        **_coverage(words["all"], Counter(word for text in source for word in _WORD.findall(text))),
    }


def _partition(counts: Counter[str], words: Counter[str], known: Counter[str]) -> dict[str, float]:
    unknown = sum(count for word, count in words.items() if word not in known)
    return {
        **{name: counts[name] for name in ("pages", "lines", "words", "missing", "typo", "extra", "unclear", "erased")},
        "characters": sum(len(word) * count for word, count in words.items()),
        "PAWs": sum(len(word_paws(word)) * count for word, count in words.items()),
        "distinct PAWs": len({paw for word in words for paw in word_paws(word)}),
        "words not in train, %": round(100 * unknown / max(words.total(), 1), 2),
        "words that a person vouches for, %": round(100 * counts["vouched"] / max(counts["words"], 1), 2),
    }


def _coverage(written: Counter[str], source: Counter[str]) -> dict[str, Any]:
    letters: list[Counter[str]] = [Counter(), Counter()]
    paws: Counter[str] = Counter()
    for own, words in zip(letters, (written, source), strict=True):
        for word, count in words.items():
            own.update({letter: count * word.count(letter) for letter in filter(str.isalpha, set(word))})
    for word, count in source.items():
        for paw in word_paws(word):
            paws[paw] += count
    had, shapes = (
        {paw for word in written for paw in word_paws(word)},
        {shape for word in written for shape in word_shapes(word)},
    )
    common = sorted(letters[0], key=lambda letter: (-letters[0][letter], letter))[:60]
    return {
        "letters": {
            letter: [round(100 * own[letter] / max(own.total(), 1), 2) for own in letters] for letter in common
        },
        "coverage": {
            "letter shapes": len(shapes),
            "of the Arabic letter shapes, %": round(100 * len(shapes & arabic_shapes()) / len(arabic_shapes()), 1),
            "of the source text's distinct PAWs, %": round(100 * len(had & paws.keys()) / max(len(paws), 1), 1),
            "of its running PAWs, %": round(100 * sum(paws[paw] for paw in had) / max(paws.total(), 1), 1),
        },
    }
