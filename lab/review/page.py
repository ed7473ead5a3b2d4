"""Renders self-contained pages. All text from a game goes through Jinja's escaping."""

from collections import Counter
from dataclasses import dataclass
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import Any

import jinja2

from bot.files import write_atomically
from bot.rules import wishlist
from bot.rules.clock import clock, loops
from lab.plans import goals
from lab.review.analysis import Review, Side
from lab.review.findings import KINDS
from lab.review.scene import scene_of

_TOGETHER = loops(10)  # equal items started in one such stretch share a line


@dataclass(frozen=True)
class BuildLine:
    loop: int
    supply: int
    name: str
    count: int
    kind: str


def write_game_page(review: Review, path: Path) -> None:
    write_page("game.html", path, review=review, scene=scene_of(review), build_lines=_build_lines)


def write_page(template: str, path: Path, **values: Any) -> None:
    page = _environment().get_template(template).render(values)
    write_atomically(path, page.encode(errors="replace"))


def _build_lines(side: Side) -> list[BuildLine]:
    lines = []
    for _, together in groupby(side.steps, key=lambda step: step.start // _TOGETHER):
        steps = list(together)
        for item, count in Counter(step.item for step in steps).items():
            first = next(step for step in steps if step.item == item)
            supply = int(side.player.sample(first.start)["supply"])
            kind = "worker" if item.name in ("SCV", "PROBE", "DRONE", "MULE") else first.kind
            lines.append(BuildLine(first.start, supply, wishlist.label(item), count, kind))
    return lines


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("lab.review"),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    environment.globals["KINDS"] = KINDS
    environment.filters |= {
        "clock": clock,
        "number": lambda value: f"{value:,.0f}",
        "label": goals.label,
    }
    return environment
