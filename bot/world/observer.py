"""Makes each step's World from the game's observation."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from s2clientprotocol import raw_pb2
from sc2.data import Race
from sc2.game_info import GameInfo
from sc2.ids.upgrade_id import UpgradeId

from bot.rules.catalogue import standard
from bot.rules.facts import Role
from bot.world.layout import Layout, survey
from bot.world.memory import Memory
from bot.world.neutrals import Neutrals, type_names
from bot.world.paths import Paths
from bot.world.reading import derive, read_units
from bot.world.terrain import Terrain, grid
from bot.world.units import UNIT, Point, Units, position
from bot.world.world import Effect, Failure, World

_NEUTRALS_FRESH_FOR = 24  # loops


class Observer:
    def __init__(self, game_info: GameInfo, data: Any, player_id: int) -> None:
        """`data` has the `units` and `upgrades` of a ResponseData."""
        self._game_info = game_info
        self._catalogue = standard().with_game_data(data)
        self._names = type_names(data)
        self._terrain = Terrain.from_game_info(game_info._proto)
        self._upgrade_ids = {
            upgrade.id: UpgradeId(key) for key, upgrade in self._catalogue.upgrades.items()
        }
        races = [race for player, race in game_info.player_races.items() if player != player_id]
        self._enemy_race = Race(races[0]) if races else Race.Random
        self._memory = Memory(self._catalogue.stats["speed"])
        self._own = self._enemy = np.zeros(0, UNIT)
        self._loop = self._neutrals_due = self._rocks = -1
        self._layout: Layout | None = None

    def observe(
        self, response: Any, refusals: Iterable[Failure] = (), deadline: float | None = None
    ) -> World:
        """`response` is a ResponseObservation, and `refusals` answer the last step's orders."""
        loop, raw = response.observation.game_loop, response.observation.raw_data
        visibility = grid(raw.map_state.visibility)
        dead = frozenset(raw.event.dead_units)
        own, enemy, neutrals = read_units(raw, with_neutrals=loop >= self._neutrals_due)
        derive(own, self._own, self._catalogue.stats, visibility, loop)
        derive(enemy, self._enemy, self._catalogue.stats, visibility, loop)
        if loop >= self._neutrals_due:
            self._refresh_neutrals(neutrals, loop)
        if self._layout is None:
            start = self._start(own)
            self._layout = survey(
                self._terrain, self._neutrals, self._paths, self._game_info, start
            )
        self._layout = self._layout.narrowed(enemy, visibility)
        if self._enemy_race == Race.Random and len(enemy):
            race = self._catalogue.unit(enemy["type"][0]).race
            self._enemy_race = Race.Random if race == Race.NoRace else race
        step, self._loop, self._own, self._enemy = loop - self._loop, loop, own, enemy
        common, upgrades = response.observation.player_common, self._upgrade_ids
        late = [
            Failure(each.unit_tag, each.ability_id, each.result) for each in response.action_errors
        ]
        return World(
            loop=loop,
            step=step,
            deadline=deadline,
            minerals=common.minerals,
            gas=common.vespene,
            supply_used=common.food_used,
            supply_cap=common.food_cap,
            supply_workers=common.food_workers,
            upgrades=frozenset(upgrades[key] for key in raw.player.upgrade_ids if key in upgrades),
            enemy_race=self._enemy_race,
            own=own,
            enemy=enemy,
            known=self._memory.update(enemy, dead, visibility, loop),
            dead=dead,
            effects=tuple(
                Effect(effect.effect_id, at.x, at.y, effect.radius, effect.alliance == raw_pb2.Self)
                for effect in raw.effects
                for at in effect.pos
            ),
            failures=(*refusals, *late),
            neutrals=self._neutrals,
            visibility=visibility,
            observation=response,
            catalogue=self._catalogue,
            terrain=self._terrain,
            layout=self._layout,
            paths=self._paths,
        )

    def _refresh_neutrals(self, rows: np.ndarray, loop: int) -> None:
        self._neutrals = Neutrals(rows, self._names)
        self._neutrals_due = loop + _NEUTRALS_FRESH_FOR
        if len(self._neutrals.rocks) != self._rocks:
            self._rocks = len(self._neutrals.rocks)
            covered = self._neutrals.covered(self._terrain.walkable.shape)
            self._terrain = self._terrain.uncovered(covered)
            self._paths = Paths(self._terrain.walkable & ~covered)

    def _start(self, own: Units) -> Point:
        halls = np.flatnonzero(own["role"] == Role.TOWN_HALL)
        return position(own, halls[0]) if len(halls) else self._terrain.middle
