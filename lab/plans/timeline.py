"""Draws a build order against time, in the terminal or as SVG."""

from html import escape

from sc2.ids.unit_typeid import UnitTypeId as U

from bot.macro.planning.items import Action, GasOrder
from bot.macro.planning.objectives import is_army
from bot.rules.clock import clock, loops
from lab.plans.build_order import BuildOrder, Entry
from lab.plans.goals import label

_TICK_SECONDS = (15, 30, 60, 120, 300, 600)
_TICK_COLUMNS = 8  # at the least
_ROW, _LEFT, _TOP, _WIDTH, _TICK_PIXELS = 20, 190, 52, 900, 60
_COLOURS = {"worker": "#8c96a0", "army": "#d1603d", "structure": "#3d7ab8", "other": "#4e9a63"}


def text(order: BuildOrder, width: int) -> list[str]:
    lanes = _lanes(order)
    margin = max((len(name) for name, _ in lanes), default=0) + 1
    columns = max(width - margin - _TICK_COLUMNS, 2 * _TICK_COLUMNS)
    scale = columns / max(order.makespan_loops, 1)
    axis = ""
    for tick in _ticks(order, columns // _TICK_COLUMNS):
        axis = axis.ljust(round(tick * scale)) + clock(tick)
    lines = [" " * margin + axis]
    for name, entries in lanes:
        bars = ""
        for entry in entries:
            left, right = round(entry.start_loop * scale), round(entry.finish_loop * scale)
            bars = bars[:left].ljust(left) + "|" + "=" * (right - left - 1)
        lines.append(name.ljust(margin) + bars)
    return lines


def svg(order: BuildOrder, title: str) -> str:
    lanes, scale = _lanes(order), _WIDTH / max(order.makespan_loops, 1)
    bottom = _TOP + _ROW * len(lanes)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{_LEFT + _WIDTH + 30}" '
        f'height="{bottom + 10}" font-family="sans-serif" font-size="12">',
        '<rect width="100%" height="100%" fill="white"/>',
        f'<text x="10" y="20" font-size="15">{escape(title)}</text>',
    ]
    for tick in _ticks(order, _WIDTH // _TICK_PIXELS):
        x = _LEFT + round(tick * scale)
        parts.append(f'<path d="M{x} {_TOP - 4}V{bottom}" stroke="#ddd"/>')
        parts.append(f'<text x="{x}" y="{_TOP - 8}" text-anchor="middle">{clock(tick)}</text>')
    for row, (name, entries) in enumerate(lanes):
        y = _TOP + _ROW * row
        parts.append(f'<text x="10" y="{y + 13}">{escape(name)}</text>')
        for item, supply, start, finish in entries:
            parts.append(
                f'<rect x="{_LEFT + start * scale:.1f}" y="{y + 2}" height="{_ROW - 5}" rx="2" '
                f'width="{max((finish - start) * scale - 1, 2):.1f}" fill="{_colour(item)}">'
                f"<title>{supply} {clock(start)} {escape(label(item))}</title></rect>"
            )
    return "\n".join([*parts, "</svg>\n"])


def _lanes(order: BuildOrder) -> list[tuple[str, list[Entry]]]:
    """A lane for each item, and more where several are under way at once."""
    lanes: dict[Action, list[list[Entry]]] = {}
    for entry in order.entries:
        rows = lanes.setdefault(entry.item, [])
        free = next((row for row in rows if row[-1].finish_loop <= entry.start_loop), None)
        if free:
            free.append(entry)
        else:
            rows.append([entry])
    return [
        ("" if place else label(item), row)
        for item, rows in lanes.items()
        for place, row in enumerate(rows)
    ]


def _ticks(order: BuildOrder, most: int) -> range:
    fitting = (step for step in _TICK_SECONDS if order.makespan_seconds / step <= most)
    return range(0, order.makespan_loops + 1, loops(next(fitting, _TICK_SECONDS[-1])))


def _colour(item: Action) -> str:
    if item == U.SCV or isinstance(item, GasOrder):
        return _COLOURS["worker"]
    return _COLOURS["army" if is_army(item) else "structure" if isinstance(item, U) else "other"]
