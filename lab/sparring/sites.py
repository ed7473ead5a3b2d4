"""Decides where each kind of structure belongs."""

import math

import numpy as np
from sc2.data import Race
from sc2.ids.unit_typeid import UnitTypeId as U
from sc2.position import Point2
from sc2.units import Units

from bot.rules.clock import loops
from lab.sparring.intel import BASE_REACH, Intel
from lab.sparring.placement import Placement, Plot
from lab.sparring.profiles import profile
from lab.sparring.turn import Turn, nearest, within

_BASE_AREA = 24.0
_YARD = 7.0  # from a town hall to where its buildings begin
_MINERAL_LINE = 4.0
_HIDDEN = 17.0  # from a town hall: out of its sight, and of its workers'
_HIDING_PLACES = 24
_SERVES = 12.0  # a turret or pylon this near a town hall is that base's
_PROXY_ENDS = loops(270)  # later structures are built at home
_FORWARD = (U.BUNKER, U.SPINECRAWLER, U.SHIELDBATTERY)
_PROXY_BASE = 2  # the enemy's third


def _plots(turn: Turn, kind: U, planned: list[Plot]) -> list[Point2]:
    standing = [structure.position for structure in turn.bot.structures(kind)]
    return standing + [at for other, at in planned if other == kind]


class Sites:
    def __init__(self, placement: Placement, intel: Intel, proxy: tuple[U, ...]) -> None:
        self._placement, self._intel, self._proxy = placement, intel, proxy
        self.unpowered: U | None = None  # a Protoss structure that found no room by any pylon

    def find(self, turn: Turn, kind: U, planned: list[Plot]) -> Point2 | None:
        claimed = [centre for _, centre in planned]
        if kind == turn.basics.hall:
            return self._expansion(turn, claimed)
        if kind == turn.basics.gas:
            return self._geyser(turn, claimed)
        soldiers = [unit for unit in self._intel.intruders if profile(unit.type_id).soldier]
        for near, reach in self._areas(turn, kind, planned):
            spot = self._placement.find(kind, near, reach, planned)
            if spot and not within(soldiers, BASE_REACH, spot):
                return spot
        pylons_up = turn.total[U.PYLON] == len(turn.ready[U.PYLON])
        if turn.bot.race == Race.Protoss and kind != U.PYLON and pylons_up and not soldiers:
            self.unpowered = kind
        return None

    def started(self, kind: U) -> None:
        if kind in (U.PYLON, self.unpowered):
            self.unpowered = None

    def keep_cannon_builder(self, turn: Turn) -> None:
        """Between cannons it waits by the pylons, where mining would call it home."""
        if U.PHOTONCANNON in self._proxy and turn.loop < _PROXY_ENDS:
            for pylon in self._away(turn, U.PYLON, [])[:1]:
                turn.taken.update(w.tag for w in within(turn.bot.workers, _BASE_AREA, pylon)[:1])

    def _areas(self, turn: Turn, kind: U, planned: list[Plot]) -> list[tuple[Point2, float]]:
        """Where to look, best first, as (centre, reach)."""
        if self._is_proxied(turn, kind, planned):
            site = self._proxy_site(turn)
            return [(site, _BASE_AREA)] if site else []
        centre = turn.bot.game_info.map_center
        halls = [base for base in self._intel.bases if within(turn.halls, BASE_REACH, base)]
        yards = [(hall.towards(centre, _YARD), _BASE_AREA) for hall in halls]
        others = _plots(turn, kind, planned)
        bare = [hall for hall in halls if all(hall.distance_to(at) > _SERVES for at in others)]
        if kind == turn.basics.turret:
            return [(self._mineral_line(turn, hall), BASE_REACH) for hall in bare] + yards
        if kind in _FORWARD:
            return [(self._intel.front(turn), BASE_REACH), *yards]
        if kind == U.PYLON:
            return [(hall.towards(centre, _YARD), _YARD) for hall in bare] + yards
        return yards

    def _is_proxied(self, turn: Turn, kind: U, planned: list[Plot]) -> bool:
        if kind not in self._proxy or turn.loop > _PROXY_ENDS:
            return False
        if kind != U.PYLON or self.unpowered in self._proxy:
            return True
        # Only the pylons that the proxy needs go there. A forge has to be powered at home first.
        away = len(self._away(turn, kind, planned))
        if U.PHOTONCANNON in self._proxy:
            at_home = len(_plots(turn, kind, planned)) - away
            return at_home > 0 and away <= len(turn.ready[U.PHOTONCANNON])
        return not away

    def _away(self, turn: Turn, kind: U, planned: list[Plot]) -> list[Point2]:
        home = turn.bot.start_location
        return [at for at in _plots(turn, kind, planned) if at.distance_to(home) > 2 * _BASE_AREA]

    def _proxy_site(self, turn: Turn) -> Point2 | None:
        intel, centre = self._intel, turn.bot.game_info.map_center
        if U.PHOTONCANNON in self._proxy:
            return self._cannon_site(turn) if len(intel.spawns) == 1 else None
        if built := [at for proxied in self._proxy for at in self._away(turn, proxied, [])]:
            return built[0]
        if len(intel.spawns) > 1:
            return nearest(intel.bases, centre).towards(centre, _YARD)
        return intel.enemy_bases[min(_PROXY_BASE, len(intel.bases) - 1)].towards(centre, _YARD)

    def _cannon_site(self, turn: Turn) -> Point2:
        """The first pylon hides in a corner of their main, and the cannons creep in from there."""
        bot, hall = turn.bot, self._intel.enemy_start
        if cannons := turn.ready[U.PHOTONCANNON]:
            return nearest(cannons, hall).position.towards(hall, _MINERAL_LINE)
        if pylons := self._away(turn, U.PYLON, []):
            return pylons[0].towards(hall, -_MINERAL_LINE / 2)
        angles = np.linspace(0, math.tau, _HIDING_PLACES, endpoint=False)
        ring = [hall.offset((_HIDDEN * math.cos(a), _HIDDEN * math.sin(a))) for a in angles]
        level = [
            spot
            for spot in ring
            if bot.in_map_bounds(spot)
            and bot.in_placement_grid(spot)
            and bot.get_terrain_height(spot) == bot.get_terrain_height(hall)
        ]
        return max(level or [hall], key=self._intel.enemy_bases[1].distance_to)

    def _mineral_line(self, turn: Turn, base: Point2) -> Point2:
        resources: Units = turn.bot.expansion_locations_dict[base]
        return base.towards(resources.center, _MINERAL_LINE) if resources else base

    def _expansion(self, turn: Turn, claimed: list[Point2]) -> Point2 | None:
        bot = turn.bot
        for base in self._intel.bases:
            held = within(bot.townhalls, BASE_REACH, base) or base in claimed
            contested = within(bot.enemy_structures, BASE_REACH, base) or base in self._intel.spawns
            if not held and not contested and within(bot.mineral_field, BASE_REACH, base):
                return base
        return None

    def _geyser(self, turn: Turn, claimed: list[Point2]) -> Point2 | None:
        bot = turn.bot
        covered = [*claimed, *(s.position for s in (*bot.gas_buildings, *bot.enemy_structures))]
        for hall in sorted(turn.halls, key=bot.start_location.distance_to):
            for geyser in within(bot.vespene_geyser, BASE_REACH, hall.position):
                if geyser.position not in covered:
                    return geyser.position
        return None
