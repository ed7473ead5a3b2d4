"""The sandbox's first observation against the real game's, on every captured map."""

from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from sc2.ids.unit_typeid import UnitTypeId

from lab.bench import Figure, real_data
from lab.sandbox import maps
from lab.sandbox.maps import capture
from lab.sandbox.stage import Stage

QUICK_MAPS = 8


@dataclass(frozen=True)
class Agreement:
    map: str
    missing: list[Any]  # descriptions of real units that the sandbox has no match for
    extra: list[Any]
    pathing: float  # percent of cells
    visibility: float


def _describe(unit: Any) -> tuple[Any, ...]:
    """Workers are compared without their places, which differ from spawn to spawn."""
    place = None if unit.orders else (unit.pos.x, unit.pos.y)
    fields = tuple(field.name for field, _ in unit.ListFields())
    return UnitTypeId(unit.unit_type).name, place, unit.alliance, unit.display_type, fields


def _same_cells(first: Any, second: Any) -> float:
    grids = [np.frombuffer(image.data, np.uint8) for image in (first, second)]
    if first.bits_per_pixel == 1:
        grids = [np.unpackbits(grid) for grid in grids]
    return 100 * float(np.mean(grids[0] == grids[1]))


def compare(path: Path) -> Agreement:
    real = capture.read(path)
    with closing(Stage(maps.load(path), spawns=(0, 1))) as stage:
        ours, theirs = stage.observe().observation.raw_data, real.observation.observation.raw_data
        grid = stage.ask(game_info={}).game_info.start_raw.pathing_grid
    our_units, real_units = (Counter(map(_describe, data.units)) for data in (ours, theirs))
    return Agreement(
        path.stem,
        list((real_units - our_units).elements()),
        list((our_units - real_units).elements()),
        _same_cells(grid, real.game_info.start_raw.pathing_grid),
        _same_cells(ours.map_state.visibility, theirs.map_state.visibility),
    )


def run(quick: bool) -> Iterator[Figure]:
    paths = sorted((real_data() / "maps").glob("*.xz"))[: QUICK_MAPS if quick else None]
    maps_compared = [compare(path) for path in paths]
    differing = [each for each in maps_compared if each.missing or each.extra]
    note = "; ".join(f"{each.map}: {len(each.missing)} units differ" for each in differing)
    yield Figure(
        "maps with the same units, display types and fields",
        len(paths) - len(differing),
        f"of {len(paths)}",
        at_least=len(paths),
        note=note,
    )
    for grid in ("pathing", "visibility"):
        worst = min(maps_compared, key=lambda each: getattr(each, grid))
        yield Figure(
            f"{grid} cells equal, worst map", getattr(worst, grid), "%", at_least=98, note=worst.map
        )
