"""Decides where each kind of structure belongs."""

from sc2.ids.unit_typeid import UnitTypeId as U
from sc2.position import Point2
from sc2.units import Units

from lab.sparring.intel import BASE_REACH, Intel
from lab.sparring.placement import Placement, Plot
from lab.sparring.turn import Turn, nearest, within

_BASE_AREA = 24.0
_YARD = 7.0  # from a town hall to where its buildings begin
_MINERAL_LINE = 4.0
_CANNON_STANDOFF = 13.0  # just out of a town hall's sight
_FORWARD = (U.BUNKER, U.SPINECRAWLER, U.SHIELDBATTERY)
_PROXY_BASE = 2  # the enemy's third


class Sites:
    def __init__(self, placement: Placement, intel: Intel, proxy: tuple[U, ...]) -> None:
        self._placement, self._intel, self._proxy = placement, intel, proxy

    def find(self, turn: Turn, kind: U, planned: list[Plot]) -> Point2 | None:
        claimed = [centre for _, centre in planned]
        if kind == turn.basics.hall:
            return self._expansion(turn, claimed)
        if kind == turn.basics.gas:
            return self._geyser(turn, claimed)
        for near, reach in self._areas(turn, kind, planned):
            if spot := self._placement.find(kind, near, reach, planned):
                return spot
        return None

    def proxy_site(self, turn: Turn) -> Point2 | None:
        """None while a cannon rush does not yet know where the enemy lives."""
        intel, centre = self._intel, turn.bot.game_info.map_center
        if U.PHOTONCANNON in self._proxy:
            if len(intel.spawns) > 1:
                return None
            return intel.enemy_start.towards(centre, _CANNON_STANDOFF)
        if built := [unit for kind in self._proxy for unit in turn.bot.structures(kind)]:
            farthest = max(built, key=turn.bot.start_location.distance_to).position
            if farthest.distance_to(turn.bot.start_location) > _BASE_AREA:
                return farthest
        if len(intel.spawns) > 1:
            return nearest(intel.bases, centre).towards(centre, _YARD)
        return intel.enemy_bases[min(_PROXY_BASE, len(intel.bases) - 1)].towards(centre, _YARD)

    def _areas(self, turn: Turn, kind: U, planned: list[Plot]) -> list[tuple[Point2, float]]:
        bot = turn.bot
        halls = [base for base in self._intel.bases if within(turn.halls, BASE_REACH, base)]
        if self._is_proxied(turn, kind, planned):
            site = self.proxy_site(turn)
            if site and kind == U.PHOTONCANNON:
                return [(self._intel.enemy_start, _BASE_AREA)]
            return [(site, _BASE_AREA)] if site else []
        yards = [(hall.towards(bot.game_info.map_center, _YARD), _BASE_AREA) for hall in halls]
        if kind == turn.basics.turret:
            guards = [s.position for s in bot.structures(kind)] + [
                at for k, at in planned if k == kind
            ]
            bare = [h for h in halls if all(h.distance_to(at) > BASE_REACH for at in guards)]
            return [(self._mineral_line(turn, hall), BASE_REACH) for hall in bare] + yards
        if kind in _FORWARD:
            return [(self._intel.front(turn), BASE_REACH), *yards]
        if kind == U.PYLON:
            unlit = [
                hall for hall in halls if not within(bot.structures(kind), BASE_REACH + 2, hall)
            ]
            unlit = [
                h for h in unlit if all(h.distance_to(at) > BASE_REACH + 2 for _, at in planned)
            ]
            return [(h.towards(bot.game_info.map_center, _YARD), _YARD) for h in unlit] + yards
        return yards

    def _is_proxied(self, turn: Turn, kind: U, planned: list[Plot]) -> bool:
        if kind != U.PYLON or kind not in self._proxy:
            return kind in self._proxy
        # Only the pylons that the proxy needs go there. A forge has to be powered at home first.
        pylons = [s.position for s in turn.bot.structures(kind)] + [
            at for k, at in planned if k == kind
        ]
        away = sum(at.distance_to(turn.bot.start_location) > 2 * _BASE_AREA for at in pylons)
        if U.PHOTONCANNON in self._proxy:
            return len(pylons) > away and away < 2
        return not away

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
