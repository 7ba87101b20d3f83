"""Draw the pictures of the scribes' guidelines, in simulated handwriting, into static/guidelines."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from handwriting.page import Direction
from handwriting.simulate.hand import Hand
from handwriting.text.fonts import bundled_font

OUT = Path(__file__).parents[1] / "static" / "guidelines"
TEXTS: dict[str, tuple[Direction, str, list[str], str]] = {
    "arabic": ("rtl", "ArefRuqaa", ["جلس الوراق في دكانه", "ينسخ كتابا قديما", "عن النجوم والبحار"], "اسمي هنا"),
    "latin": ("ltr", "NotoSans", ["The copyist opened", "his small shop", "early in the day"], "My name"),
}
CODES = '<path d="M8 8h18v18H8zM8 124h18v18H8zM214 124h18v18h-18z" fill="#222" stroke="none"/>'


def picture(script: str, rows: Sequence[str], *, top: float = 56, pitch: float = 29, **style: Any) -> str:
    direction, font, _, _ = TEXTS[script]
    hand, paths = Hand(4, [bundled_font(font)], style.get("wildness", 0.35)), []
    size = style.get("size", 16 if direction == "rtl" else 12)
    for number, row in enumerate(rows):
        line = hand.write(row, direction, crossed_out=style.get("crossed", {}).get(number, ()))
        inset, own = style.get("inset", 14), min(size, 212 / line.width)
        left = 240 - inset - own * line.width if direction == "rtl" else inset
        for stroke in line.strokes:
            points = (stroke @ [[own, 0], [-style.get("slant", 0) * own, own]] + (left, top + number * pitch)).astype(
                np.float32
            )
            points = cv2.approxPolyDP(points, style.get("haste", 0.25), False).reshape(-1, 2)
            paths.append("M" + " ".join(f"{x:.1f} {y:.1f}" for x, y in [points[0], *points]))
    rulings = "".join(f"M10 {top + 2 + row * pitch}h220" for row in range(3)) if style.get("lined") else ""
    return (
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 240 150" fill="none" stroke-linecap="round" '
        f'stroke-linejoin="round"><path d="M0 0h240v150H0z" fill="#fff"/>{CODES}<path d="{rulings}" stroke="#aaa"/>'
        f'<path d="{"".join(paths)}" stroke="{style.get("ink", "#1b2f7a")}" stroke-width="1.3"/>'
        f"{style.get('more', '')}</svg>\n"
    )


def pictures(script: str) -> dict[str, str]:
    direction, _, rows, name = TEXTS[script]
    words, first = " ".join(rows).split(), rows[1].split()[0]
    blot = f'<ellipse cx="{208 if direction == "rtl" else 28}" cy="81" rx="20" ry="10" fill="#1b2f7a"/>'
    plain, mended = picture(script, rows), [rows[0], f"{first} {rows[1]}", rows[2]]
    return {
        "lines-right": plain,
        "lines-wrong": picture(script, [" ".join(words[:6]), " ".join(words[6:])]),
        "numbers-right": plain,
        "numbers-wrong": picture(script, [f"{number} - {row}" for number, row in enumerate(rows, 1)]),
        "mistakes-right": picture(script, mended, crossed={1: [0]}),
        "mistakes-wrong": picture(script, rows, more=blot),
        "spacing-right": plain,
        "spacing-wrong": picture(script, rows, pitch=10),
        "codes-right": plain,
        "codes-wrong": picture(script, rows, top=88, pitch=24, inset=6),
        "name-right": plain,
        "name-wrong": picture(
            script, [*rows[:2], name], more='<rect x="6" y="96" width="228" height="26" rx="6" stroke="#b3261e"/>'
        ),
        "pen": plain,
        "pencil": picture(script, rows, ink="#777"),
        "unlined": plain,
        "lined": picture(script, rows, lined=True),
        "normal": plain,
        "fast": picture(script, rows, wildness=0.9, haste=1.0, slant=0.25),
        "careful": picture(script, rows, wildness=0.05),
    }


if __name__ == "__main__":
    OUT.mkdir(exist_ok=True)
    for script in TEXTS:
        for name, svg in pictures(script).items():
            (OUT / f"{script}-{name}.svg").write_text(svg)
