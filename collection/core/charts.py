"""Charts as SVG that needs no script or stylesheet, so that a release's data sheet can hold them too."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

from django.utils.html import format_html, format_html_join

COLOURS = ("#17605b", "#1d4a85", "#8a5a00", "#8e24aa", "#5c6866")
WIDTH, HEIGHT, LEFT, BELOW = 640, 220, 56, 24  # pixels


class Series(NamedTuple):
    label: str
    points: Sequence[tuple[float, float]]
    dashed: bool = False


def line_chart(title: str, series: Sequence[Series], x_label: Callable[[float], str] = "{:,.0f}".format) -> str:
    """Time and amounts run rightwards in either direction of text, as they do in Arabic charts."""
    xs, ys = zip(*(point for own in series for point in own.points), strict=True)
    first, span, step = min(xs), max(xs) - min(xs) or 1, _round_step(max(ys) / 4)
    top = max(math.ceil(max(ys) / step), 1) * step

    def place(x: float, y: float) -> tuple[str, str]:
        return (
            f"{LEFT + (x - first) / span * (WIDTH - LEFT - 44):.1f}",
            f"{HEIGHT - BELOW - y / top * (HEIGHT - 34):.1f}",
        )

    levels = [(place(first, y)[1], f"{y:,}") for y in range(0, top + 1, step)]
    ticks = {x_label(x): place(x, 0)[0] for x in (first + span * quarter / 4 for quarter in range(5))}
    lines = [
        (" ".join(",".join(place(*point)) for point in own.points), colour, "6 4" if own.dashed else "none", own.label)
        for own, colour in zip(series, COLOURS, strict=False)
    ]
    return format_html(
        '<figure class="chart"><svg viewBox="0 0 640 220" role="img" aria-label="{}" direction="ltr" font-size="12" '
        'fill="#5c6866">{}{}{}</svg><figcaption>{}</figcaption></figure>',
        title,
        format_html_join(
            "",
            '<path d="M56 {0}H596" stroke="#dcdfda"/><text x="48" y="{0}" dy="4" text-anchor="end">{1}</text>',
            levels,
        ),
        format_html_join("", '<text x="{1}" y="214" text-anchor="middle">{0}</text>', ticks.items()),
        format_html_join(
            "",
            '<polyline points="{}" fill="none" stroke="{}" stroke-dasharray="{}" stroke-width="2.5" '
            'stroke-linejoin="round" stroke-linecap="round"/>',
            lines,
        ),
        format_html_join(
            " ",
            '<span><svg width="22" height="8" aria-hidden="true"><path d="M0 4h22" stroke="{1}" stroke-dasharray="{2}" '
            'stroke-width="3"/></svg> {3}</span>',
            lines,
        ),
    )


def share_bar(share: float, target: float | None = None) -> str:
    """Both in percent. The target is a tick."""
    tick = format_html('<path d="M{} 0v14" stroke="#1f2726"/>', f"{target:.1f}") if target is not None else ""
    return format_html(
        '<svg class="bar" viewBox="0 0 100 14" width="150" height="14" preserveAspectRatio="none" aria-hidden="true">'
        '<path d="M0 7h100" stroke="#e8eae6" stroke-width="8"/>'
        '<path d="M0 7h{}" stroke="#5fa8a0" stroke-width="8"/>{}</svg>',
        f"{share:.1f}",
        tick,
    )


def _round_step(least: float) -> int:
    power = 10 ** max(math.floor(math.log10(max(least, 1))), 0)
    return int(next(power * factor for factor in (1, 2, 5, 10) if power * factor >= least))
