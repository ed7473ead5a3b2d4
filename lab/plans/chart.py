"""A line chart as SVG."""

from collections.abc import Mapping, Sequence
from html import escape

import numpy as np

_LEFT, _TOP, _WIDTH, _HEIGHT, _LEGEND = 70, 40, 560, 300, 190
_COLOURS = ("#3d7ab8", "#d1603d", "#4e9a63", "#8a5fb0", "#8c96a0", "#c9a227")
_ROWS = 5


def lines(
    title: str, x_label: str, ticks: Sequence[str], series: Mapping[str, Sequence[float]]
) -> str:
    """Each series has one value for each of the evenly spaced ticks."""
    values = np.array(list(series.values()), float)
    low, high = min(values.min(), 0.0), max(values.max(), 1e-9)
    xs, bottom = np.linspace(_LEFT, _LEFT + _WIDTH, len(ticks)), _TOP + _HEIGHT
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{_LEFT + _WIDTH + _LEGEND}" '
        f'height="{bottom + 50}" font-family="sans-serif" font-size="12">',
        '<rect width="100%" height="100%" fill="white"/>',
        f'<text x="{_LEFT}" y="22" font-size="15">{escape(title)}</text>',
        _text(_LEFT + _WIDTH / 2, bottom + 40, x_label, "middle"),
    ]
    for share in np.linspace(0, 1, _ROWS):
        y = bottom - share * _HEIGHT
        parts.append(f'<path d="M{_LEFT} {y}h{_WIDTH}" stroke="#ddd"/>')
        parts.append(_text(_LEFT - 8, y + 4, f"{low + share * (high - low):.3g}", "end"))
    every = 1 + len(ticks) // 16
    parts += [
        _text(x, bottom + 18, tick, "middle")
        for x, tick in zip(xs[::every], ticks[::every], strict=True)
    ]
    for row, name in enumerate(series):
        colour, ys = (
            _COLOURS[row % len(_COLOURS)],
            bottom - (values[row] - low) / (high - low) * _HEIGHT,
        )
        points = " ".join(f"{x:.1f},{y:.1f}" for x, y in zip(xs, ys, strict=True))
        parts.append(
            f'<polyline points="{points}" fill="none" stroke="{colour}" stroke-width="2"/>'
        )
        parts.append(
            f'<g fill="{colour}">{_text(_LEFT + _WIDTH + 14, _TOP + 18 * row + 4, name)}</g>'
        )
    return "\n".join([*parts, "</svg>\n"])


def _text(x: float, y: float, text: str, anchor: str = "start") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}">{escape(text)}</text>'
