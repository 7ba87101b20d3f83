"""Error rates of a recogniser or a translator, whole and by group."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

import jiwer
import numpy as np
from numpy.typing import NDArray
from sacrebleu.metrics import TER

MEASURES = ("CER", "WER", "TER")

Counts = NDArray[np.float64]  # for each measure: the edits, and the length of the reference


@dataclass
class Pair:
    reference: str
    hypothesis: str
    groups: Mapping[str, Sequence[str]] = field(default_factory=dict)  # its values of page, scribe and so on

    def counts(self) -> Counts:
        reference, hypothesis = " ".join(self.reference.split()), " ".join(self.hypothesis.split())
        if not reference:
            return np.array([(len(hypothesis), 0), *[(len(hypothesis.split()), 0)] * 2], float)
        found = jiwer.process_characters(reference, hypothesis), jiwer.process_words(reference, hypothesis)
        edits = [own.substitutions + own.deletions + own.insertions for own in found]
        # TER's search for shifts is slow, and with fewer than two edits it can save none.
        shifted = (
            TER(case_sensitive=True).sentence_score(hypothesis, [reference]).num_edits if edits[1] > 1 else edits[1]
        )
        return np.array(
            [(edits[0], len(reference)), (edits[1], len(reference.split())), (shifted, len(reference.split()))], float
        )


def rates(counts: Counts) -> dict[str, float]:
    """In percent."""
    return {
        name: round(100 * edits / max(length, 1), 2)
        for name, (edits, length) in zip(MEASURES, counts.tolist(), strict=True)
    }


def score(pairs: Iterable[Pair]) -> dict[str, dict[str, dict[str, float]]]:
    """The rates for each value of each group. The whole is under "all"."""
    sums: dict[str, dict[str, Counts]] = defaultdict(lambda: defaultdict(lambda: np.zeros((len(MEASURES), 2))))
    for pair in pairs:
        counts = pair.counts()
        for group, values in {"all": ["all"], **pair.groups}.items():
            for value in values:
                sums[group][value] += counts
    return {group: {value: rates(own) for value, own in sorted(values.items())} for group, values in sums.items()}


def accuracy_on(documents: Mapping[str, Mapping[str, float]], measure: str, share: float) -> float:
    """The accuracy, in percent, that at least `share` of the documents reach."""
    errors = sorted(own[measure] for own in documents.values())
    return round(100 - errors[max(int(np.ceil(share * len(errors) - 1e-9)), 1) - 1], 2)
