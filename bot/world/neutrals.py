"""Minerals, geysers and rocks. In fog they have other tags and no contents, so go by position."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from bot.rules.neutrals import Kind, footprint, kind_of
from bot.world.units import Point

_footprint = lru_cache(4096)(footprint)


@dataclass(frozen=True, eq=False)
class Neutrals:
    rows: np.ndarray
    names: Mapping[int, str]

    @cached_property
    def minerals(self) -> np.ndarray:
        return self._of(Kind.MINERALS)

    @cached_property
    def geysers(self) -> np.ndarray:
        return self._of(Kind.GEYSER)

    @cached_property
    def rocks(self) -> np.ndarray:
        return self._of(Kind.ROCKS)

    @cached_property
    def tag_at(self) -> dict[Point, int]:
        places = zip(self.rows["x"].tolist(), self.rows["y"].tolist(), strict=True)
        return dict(zip(places, self.rows["tag"].tolist(), strict=True))

    def covered(self, shape: tuple[int, ...], plates: bool = False) -> np.ndarray:
        """The cells that they block, which the game's own grids leave open under fog."""
        cells = np.zeros(shape, bool)
        for _, type_id, x, y, radius, _ in self.rows.tolist():
            name = self.names.get(type_id, "")
            if plates or kind_of(name) is not Kind.PLATES:
                cells[_footprint(name, x, y, radius, shape)] = True
        return cells

    def _of(self, kind: Kind) -> np.ndarray:
        types = self.rows["type"].tolist()
        wanted = {each for each in set(types) if kind_of(self.names.get(each, "")) is kind}
        return self.rows.compress([each in wanted for each in types])


def type_names(data: Any) -> dict[int, str]:
    """Neutral units come in many ids, and their names tell them apart."""
    return {unit.unit_id: unit.name for unit in data.units}
