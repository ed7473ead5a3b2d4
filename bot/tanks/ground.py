"""Where a tank may siege."""

import math

import numpy as np
from sc2.ids.effect_id import EffectId
from sc2.ids.unit_typeid import UnitTypeId
from scipy import ndimage

from bot.rules.facts import Role
from bot.world import Point, World
from bot.world.bases import HALL_SIZE
from bot.world.paths import Paths
from bot.world.terrain import cell, footprint
from bot.world.units import of_kind, select

_FRESH_FOR = 22  # loops
_HULL = 2  # cells added to the side of a site, so that no part of a tank overlaps it
_RAMP_MOUTH = 2  # cells round a ramp that a post leaves open
_ADD_ON_OFFSET, _ADD_ON_SIZE = (2.5, -0.5), 2
_MINERAL_LINE_SIZE = 6
_TAKE_ADD_ONS = (UnitTypeId.BARRACKS, UnitTypeId.FACTORY, UnitTypeId.STARPORT)
_HAZARDS = {
    EffectId.LIBERATORTARGETMORPHDELAYPERSISTENT.value: "under a liberator",
    EffectId.LIBERATORTARGETMORPHPERSISTENT.value: "under a liberator",
    EffectId.BLINDINGCLOUDCP.value: "in a blinding cloud",
    EffectId.NUKEPERSISTENT.value: "under a nuke",
}


def hazard(world: World, at: Point, radius: float) -> str:
    """An enemy effect here that lasts longer than it takes to unsiege."""
    for effect in world.effects:
        lasting = effect.id in _HAZARDS and not effect.ours
        if lasting and math.dist(at, (effect.x, effect.y)) < effect.radius + radius:
            return _HAZARDS[effect.id]
    return ""


class Ground:
    def __init__(self, world: World) -> None:
        self._ramps = world.terrain.ramps
        self._site_sizes = {
            unit.ability: unit.footprint
            for unit in world.catalogue.units.values()
            if unit.footprint and unit.ability
        }
        self._kept_clear = ndimage.binary_dilation(self._ramps, iterations=_RAMP_MOUTH)
        for base in world.layout.bases:
            self._kept_clear[footprint(base.position, HALL_SIZE + _HULL)] = True
        if wall := world.layout.wall:
            for site in (*wall.depots, *filter(None, [wall.barracks])):
                self._kept_clear[footprint(site, 3 + _HULL)] = True
        self._sites = np.zeros_like(self._ramps)
        self._sites_due = 0
        self._paths: Paths | None = None
        self._roomy = world.paths.open

    def refresh(self, world: World) -> None:
        if world.loop < self._sites_due:
            return
        self._sites_due = world.loop + _FRESH_FOR
        self._sites[:] = False
        own = world.own
        bare = of_kind(own, _TAKE_ADD_ONS) & (own["add_on_tag"] == 0) & ~own["flying"]
        for x, y in zip(own["x"][bare].tolist(), own["y"][bare].tolist(), strict=True):
            at = x + _ADD_ON_OFFSET[0], y + _ADD_ON_OFFSET[1]
            self._sites[footprint(at, _ADD_ON_SIZE + _HULL)] = True
        for row in np.flatnonzero((own["role"] == Role.WORKER) & (own["order_x"] > 0)).tolist():
            if size := self._site_sizes.get(int(own["order"][row])):
                self._sites[footprint((own["order_x"][row], own["order_y"][row]), size + _HULL)] = 1

    def on_site(self, at: Point) -> bool:
        """Whether a tank here is in the way of an add-on, or of a building that is ordered."""
        return bool(self._sites[cell(at)])

    def barred(self, at: Point) -> bool:
        return bool(self._ramps[cell(at)]) or self.on_site(at)

    def fit_for_posts(self, world: World) -> np.ndarray:
        """The cells where a tank can stay for long and be in nobody's way."""
        if world.paths is not self._paths:
            self._paths = world.paths
            self._roomy = ndimage.binary_erosion(world.paths.open, np.ones((3, 3)))
        fit = self._roomy & ~self._kept_clear & ~self._sites
        for units in (world.own, world.known):
            standing = select(units, units["structure"] & ~units["flying"])
            sizes = world.catalogue.stats["footprint"][standing["type"]].tolist()
            for x, y, size in zip(
                standing["x"].tolist(), standing["y"].tolist(), sizes, strict=True
            ):
                fit[footprint((x, y), size + _HULL)] = False
        halls = select(world.own, world.own["role"] == Role.TOWN_HALL)
        for at in zip(halls["x"].tolist(), halls["y"].tolist(), strict=True):
            fit[footprint(world.layout.base_near(at).mineral_line, _MINERAL_LINE_SIZE)] = False
        for effect in world.effects:
            if effect.id in _HAZARDS and not effect.ours:
                fit[footprint((effect.x, effect.y), 2 * math.ceil(effect.radius) + _HULL)] = False
        return fit
