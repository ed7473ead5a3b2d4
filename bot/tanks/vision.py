"""A sieged tank shoots further than it sees. A spotter or a scan makes up the difference."""

import math

import numpy as np
from sc2.ids.ability_id import AbilityId
from sc2.ids.effect_id import EffectId
from sc2.ids.unit_typeid import UnitTypeId

from bot.army.squad import Squad
from bot.orders import Order
from bot.rules.stats import AIR, GROUND
from bot.tanks.config import TankConfig
from bot.tanks.morph import LATENCY
from bot.tanks.survey import MOBILE
from bot.tanks.tank import Tank
from bot.world import Point, World
from bot.world.terrain import cell
from bot.world.units import distances, position, towards

_SCAN_ENERGY, _SCAN_RADIUS = 50, 13.0
_SCAN_PAST = 4.0  # cells beyond the target, to show what stands behind it
_SIGHT_SLACK = 0.5
_SPOTTER_WITHIN = 25.0
_CLIFF = 8  # height bytes above a ground unit at which it cannot see


class Vision:
    def __init__(self, config: TankConfig) -> None:
        self._config = config
        self._scan_shows_by = 0
        self._spotters: dict[str, tuple[int, int, Point]] = {}  # its tag, its target's, its place

    def can_see_far(self, world: World, squad: Squad) -> bool:
        scanning = any(e.ours and e.id == EffectId.SCANNERSWEEP.value for e in world.effects)
        return (
            scanning or bool(world.own["flying"][squad.rows].any()) or _scanner(world) is not None
        )

    def orders(self, world: World, squad: Squad, tanks: list[Tank]) -> list[Order]:
        ready = [tank for tank in tanks if tank.is_set]
        if kept := self._keep_spotting(world, squad, ready):
            return [kept]
        blind = [tank for tank in ready if tank.around.hidden >= 0 and not tank.around.targets]
        if not blind:
            return []
        tank = max(blind, key=lambda each: each.around.hidden_value)
        if sent := self._send_spotter(world, squad, tank):
            return [sent]
        # A scan shows us to nobody, but the first shell does: wait for the guns still setting up.
        if any(other.post and not other.is_set for other in tanks):
            return []
        return self._scan(world, tank)

    def _keep_spotting(self, world: World, squad: Squad, ready: list[Tank]) -> Order | None:
        if squad.name not in self._spotters:
            return None
        tag, target, place = self._spotters[squad.name]
        row, known = world.row_of.get(tag), world.known
        # A building's tag changes as it comes into sight, so forts are kept by their nearness.
        wanted = any(tank.around.fort >= 0 for tank in ready) or target in known["tag"]
        if row is not None and ready and wanted and _is_safe(world, row, place):
            sight = world.catalogue.stats["sight"][world.own["type"][row]]
            if (known["located"] & ~known["flying"] & (distances(known, place) <= sight)).any():
                return Order(tag, AbilityId.MOVE_MOVE, place)
        del self._spotters[squad.name]
        return None

    def _send_spotter(self, world: World, squad: Squad, tank: Tank) -> Order | None:
        """A flyer if there is one, else the unit that sees furthest, wherever it is safe."""
        own, target = world.own, position(world.known, tank.around.hidden)
        rows = squad.rows[own["kind"][squad.rows] != MOBILE]
        stats = world.catalogue.stats.take(own["type"][rows])
        walks = distances(own, target)[rows]
        tried = set()
        for index in np.lexsort((walks, -stats["sight"], ~own["flying"][rows])).tolist():
            row, facts = int(rows[index]), stats[index]
            if facts.kind in tried or facts.speed == 0 or walks[index] > _SPOTTER_WITHIN:
                continue
            tried.add(facts.kind)
            place = world.terrain.inside(towards(target, tank.at, facts.sight - _SIGHT_SLACK))
            height = world.terrain.height
            uphill = int(height[cell(target)]) - int(height[cell(place)]) >= _CLIFF
            sees = own["flying"][row] or (world.paths.open[cell(place)] and not uphill)
            if sees and _is_safe(world, row, place):
                tag = int(own["tag"][row])
                self._spotters[squad.name] = tag, int(world.known["tag"][tank.around.hidden]), place
                return Order(tag, AbilityId.MOVE_MOVE, place)
        return None

    def _scan(self, world: World, tank: Tank) -> list[Order]:
        if tank.around.hidden_value < self._config.scan_worth or world.loop < self._scan_shows_by:
            return []
        target, scanner = position(world.known, tank.around.hidden), _scanner(world)
        scanned = any(
            effect.ours
            and effect.id == EffectId.SCANNERSWEEP.value
            and math.dist(target, (effect.x, effect.y)) < _SCAN_RADIUS
            for effect in world.effects
        )
        if scanner is None or scanned:
            return []
        self._scan_shows_by = world.loop + LATENCY
        at = world.terrain.inside(towards(target, tank.at, -_SCAN_PAST))
        return [Order(scanner, AbilityId.SCANNERSWEEP_SCAN, at)]


def _scanner(world: World) -> int | None:
    own = world.own
    able = (own["type"] == UnitTypeId.ORBITALCOMMAND.value) & (own["energy"] >= _SCAN_ENERGY)
    return int(own["tag"][(own["energy"] * able).argmax()]) if able.any() else None


def _is_safe(world: World, row: int, place: Point) -> bool:
    known = world.known
    guns = world.catalogue.weapons[:, AIR if world.own["flying"][row] else GROUND]
    reach = guns["range"][known["type"]] + known["radius"] + world.own["radius"][row]
    armed = (guns["attacks"][known["type"]] > 0) & known["located"]
    return not (armed & (distances(known, place) <= reach)).any()
