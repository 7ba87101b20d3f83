"""The simulated hands that the networks learn from."""

from pathlib import Path

from numpy.random import Generator

from handwriting.simulate.hand import Hand
from handwriting.text.fonts import Font, load_font

ARABIC_SHARE = 0.62


class Hands:
    """The fonts are `arabic/NAME.SHARES.ttf` and `latin/NAME.SHARES.ttf` in a folder."""

    def __init__(self, folder: Path) -> None:
        self._arabic, self._latin = (_by_shares(folder / script) for script in ("arabic", "latin"))

    def draw(self, random: Generator) -> tuple[Hand, bool]:
        """A new hand, and whether it writes Arabic."""
        arabic = random.random() < ARABIC_SHARE
        fonts = [choices[random.integers(len(choices))] for choices in [self._arabic] * arabic + [self._latin]]
        return Hand(int(random.integers(2**62)), fonts, wildness=random.uniform(0.6, 1.15)), arabic


def _by_shares(folder: Path) -> list[Font]:
    return [load_font(path) for path in sorted(folder.glob("*.ttf")) for _ in range(int(path.suffixes[0][1:]))]
