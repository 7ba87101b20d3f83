"""The simulated hands that the networks learn from."""

from dataclasses import dataclass
from pathlib import Path

from numpy.random import Generator

from handwriting.simulate.hand import Hand
from handwriting.text.fonts import Font, bundled_font, load_font

ARABIC_SHARE = 0.62


@dataclass
class Hands:
    arabic: list[Font]
    latin: list[Font]

    @classmethod
    def from_folder(cls, folder: Path) -> Hands:
        """The fonts are `arabic/NAME.SHARES.ttf` and `latin/NAME.SHARES.ttf`."""
        return cls(_by_shares(folder / "arabic"), _by_shares(folder / "latin"))

    @classmethod
    def bundled(cls) -> Hands:
        arabic = [bundled_font(family) for family in ("ArefRuqaa", "NotoNaskhArabic", "Amiri")]
        return cls(arabic, [bundled_font(family) for family in ("NotoSans", "Amiri")])

    def draw(self, random: Generator, haste: float = 0) -> tuple[Hand, bool]:
        """A new hand, and whether it writes Arabic."""
        arabic = random.random() < ARABIC_SHARE
        fonts = [choices[random.integers(len(choices))] for choices in [self.arabic] * arabic + [self.latin]]
        return Hand(int(random.integers(2**62)), fonts, random.uniform(0.6, 1.15), haste), arabic


def _by_shares(folder: Path) -> list[Font]:
    return [load_font(path) for path in sorted(folder.glob("*.ttf")) for _ in range(int(path.suffixes[0][1:]))]
