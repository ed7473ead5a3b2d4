"""A scripted game with no engine, written by the bot's own recorder."""

from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np
from s2clientprotocol import raw_pb2, sc2api_pb2
from sc2.data import Race, Result
from sc2.ids.unit_typeid import UnitTypeId as U
from sc2.ids.upgrade_id import UpgradeId

from bot.journal import Journal
from bot.recording import SIZE_CAP, Recorder
from bot.rules.catalogue import standard
from bot.world.terrain import Terrain
from bot.world.units import UNIT, Point, imagined, joined, select

SIZE = 160
HOME, AWAY = (30.5, 30.5), (130.5, 130.5)


class Stage:
    """Change the attributes and units, then `play` some loops. It stands in for a World."""

    def __init__(self, path: Path, cap: int = SIZE_CAP, **about: Any) -> None:
        self.loop, self.minerals, self.gas = 0, 50, 0
        self.supply_used, self.supply_cap, self.supply_workers = 12, 15, 12
        self.upgrades: frozenset[UpgradeId] = frozenset()
        self.dead: frozenset[int] = frozenset()
        self.own = self.enemy = np.zeros(0, UNIT)
        self.enemy_race, self.catalogue, self.journal = Race.Zerg, standard(), Journal()
        ground = np.ones((SIZE, SIZE), bool)
        name = about.get("map", "Stage")
        self.terrain = Terrain(name, ground, ground, ground.astype(np.uint8), (0, 0, SIZE, SIZE))
        self.layout = SimpleNamespace(start=HOME, enemy_starts=(AWAY,))
        self.neutrals = SimpleNamespace(minerals=self.own, geysers=self.own)
        self.observation = sc2api_pb2.ResponseObservation()
        self.observation.observation.player_common.player_id = 1
        self._tags = 0
        self._recorder = Recorder(path, {"engine": "script", **about}, cap)
        self._recorder.start(self._world)

    @property
    def _world(self) -> Any:
        return self

    @property
    def known(self) -> np.ndarray:
        return self.enemy

    def add(self, side: str, kind: U, count: int = 1, at: Point = HOME, **fields: Any) -> list[int]:
        """New units for `own` or `enemy`. Returns their tags."""
        units = imagined(self.catalogue, {kind: count}, at)
        units["tag"] = (units["tag"] + self._tags) << 18 | 1 << 32
        units["display"] = raw_pb2.Visible
        self._tags += count
        setattr(self, side, joined(getattr(self, side), units))
        self.change(units["tag"].tolist(), **fields)
        return units["tag"].tolist()

    def change(self, tags: list[int], **fields: Any) -> None:
        for units in self.own, self.enemy:
            rows = np.flatnonzero(np.isin(units["tag"], tags))
            for name, value in fields.items() if len(rows) else ():
                units[name][rows] = value

    def hide(self, tags: list[int]) -> None:
        self.own, self.enemy = (
            select(units, ~np.isin(units["tag"], tags)) for units in (self.own, self.enemy)
        )

    def kill(self, tags: list[int]) -> None:
        self.hide(tags)
        self.dead |= frozenset(tags)

    def play(self, loops: int, step: int = 8) -> None:
        for _ in range(loops // step):
            self.enemy["seen"] = self.own["seen"] = self.loop
            self._recorder.step(self._world, self.journal)
            self.dead = frozenset()
            del self.observation.chat[:]
            self.loop += step

    def finish(self, result: Result) -> None:
        self._recorder.finish(self._world, result)
