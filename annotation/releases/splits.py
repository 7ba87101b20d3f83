"""Sharing writers out among the partitions, and hiding the rare among their traits."""

from collections import Counter
from collections.abc import Collection, Mapping

Traits = Mapping[str, str]

FEWEST = 5  # writers who share a combination of traits, for it to be published
_LEAST_WANTED = ("education", "region", "age", "handedness", "gender")


def split_writers(
    traits: Mapping[int, Traits], fixed: Mapping[int, str], shares: Mapping[str, float], unexposed: Collection[int] = ()
) -> dict[int, str]:
    """Each new writer goes where their traits are shortest. The rarest go first, while there is most room."""
    keys = {writer: [("", ""), *own.items()] for writer, own in traits.items()}
    totals = Counter(key for own in keys.values() for key in own)
    placed = {
        partition: Counter(key for writer, own in fixed.items() if own == partition for key in keys[writer])
        for partition in shares
    }
    split = dict(fixed)
    for writer in sorted(
        traits.keys() - fixed.keys(),
        key=lambda writer: (writer not in unexposed, sorted(totals[key] for key in keys[writer]), writer),
    ):
        open_ = [own for own in shares if shares[own] and not (own == "train" and writer in unexposed)] or ["eval"]
        roomy = [own for own in open_ if placed[own]["", ""] < shares[own] * len(traits)] or open_
        split[writer] = min(
            roomy,
            key=lambda own: sum((placed[own][key] + 0.5) / (shares[own] * totals[key] or 1) for key in keys[writer]),
        )
        placed[split[writer]].update(keys[writer])
    return split


def coarsened(traits: Mapping[str, Traits]) -> dict[str, dict[str, str]]:
    """Traits are emptied, one at a time, for the writers whose combination fewer than FEWEST have."""
    shown = {writer: dict(own) for writer, own in traits.items()}
    for name in _LEAST_WANTED:
        counts = Counter(tuple(own.values()) for own in shown.values())
        for own in [own for own in shown.values() if counts[tuple(own.values())] < FEWEST]:
            own[name] = ""
    return shown
