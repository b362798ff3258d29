"""Draws each workload's ratio to a peer as a bar on a logarithmic axis."""

import math
from xml.sax.saxutils import escape

LEFT, WIDTH, TOP, ROW = 190, 560, 62, 19
TICKS = {1 / 32: "1/32", 1 / 16: "1/16", 1 / 8: "1/8", 1 / 4: "1/4", 1 / 2: "1/2", 1: "1", 2: "2", 4: "4", 8: "8"}
COLOURS = {"peak": "#1f6fb2", "total": "#e0a030"}


def x_of(ratio: float) -> float:
    low, high = min(TICKS), max(TICKS)
    return LEFT + WIDTH * math.log(min(max(ratio, low), high) / low) / math.log(high / low)


def text(x: float, y: float, words: str, anchor: str = "start", fill: str = "#222") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}" fill="{fill}">{escape(words)}</text>'


def svg(title: str, rows: dict[str, dict[str, float]]) -> str:
    """`rows` gives each workload's ratio for each figure in COLOURS."""
    bottom = TOP + ROW * len(rows)
    parts = ['<rect width="100%" height="100%" fill="white"/>', text(LEFT, 20, title)]
    for index, (figure, colour) in enumerate(COLOURS.items()):
        parts.append(text(LEFT + 70 * index, 38, f"\u25a0 {figure}", fill=colour))
    for tick, label in TICKS.items():
        stroke = "#222" if tick == 1 else "#ddd"
        parts.append(f'<path d="M{x_of(tick):.0f} {TOP - 4}V{bottom}" stroke="{stroke}"/>')
        parts.append(text(x_of(tick), TOP - 8, label, "middle"))
    for row, (name, ratios) in enumerate(rows.items()):
        y = TOP + ROW * row
        parts.append(text(LEFT - 10, y + 12, name, "end"))
        for index, (figure, colour) in enumerate(COLOURS.items()):
            line = f"M{x_of(1):.0f} {y + 4 + 7 * index}H{x_of(ratios[figure]):.0f}"
            parts.append(f'<path d="{line}" stroke="{colour}" stroke-width="7"/>')
    size = f'width="{LEFT + WIDTH + 30}" height="{bottom + 10}"'
    opening = f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="12">'
    return "\n".join([opening, *parts, "</svg>\n"])
