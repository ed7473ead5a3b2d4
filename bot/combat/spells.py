"""The abilities of ghosts, ravens and reapers."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
from sc2.ids.ability_id import AbilityId as A
from sc2.ids.unit_typeid import UnitTypeId as U
from sc2.ids.upgrade_id import UpgradeId

from bot.combat.minds import NO_FIGHT, RETREAT
from bot.combat.situation import Situation
from bot.orders import Order
from bot.rules.clock import loops
from bot.rules.stats import BIOLOGICAL, MECHANICAL
from bot.world.units import Units, distances, gaps, position, select, towards

_LANDS_WITHIN = loops(2)  # no second spell is aimed at a unit before the first has had its effect


@dataclass(frozen=True)
class Spell:
    ability: A
    energy: float
    range: float
    takes: int  # loops for which the caster is left alone
    worth: float = 0.0  # the least gain that it is cast for
    radius: float = 0.0
    lasts: int = _LANDS_WITHIN


_EMP = Spell(A.EMP_EMP, 75, 10, 12, worth=250, radius=1.5)  # shields and energy removed
_SNIPE = Spell(A.EFFECT_GHOSTSNIPE, 50, 10, 40, worth=90)  # health removed
_MATRIX = Spell(A.EFFECT_INTERFERENCEMATRIX, 75, 9, 12, worth=275, lasts=loops(11))  # value
_SHREDDER = Spell(A.EFFECT_ANTIARMORMISSILE, 75, 10, 12, worth=900, radius=2.9, lasts=loops(21))
_TURRET = Spell(A.BUILDAUTOTURRET_AUTOTURRET, 50, 9, 12)
_GRENADE = Spell(A.KD8CHARGE_KD8CHARGE, 0, 5, 4)
_EMP_DRAIN, _SNIPE_DAMAGE = 100.0, 130.0
_GRENADE_PAUSE, _GRENADE_LEAD = loops(15), 12.0
_CASTERS_AT_ONCE = 2
_TURRET_REACH = 2.0
_SPARE_ENERGY = 125.0  # a raven with this much has some over for a turret


@dataclass
class Spells:
    _marked: dict[tuple[A, int], int] = field(default_factory=dict)  # until when, by spell and tag

    def orders(self, situation: Situation) -> Iterator[Order]:
        loop = situation.world.loop
        self._marked = {key: until for key, until in self._marked.items() if loop < until}
        casters = (
            (U.GHOST, _SNIPE, self._ghost),
            (U.RAVEN, _TURRET, self._raven),
            (U.REAPER, _GRENADE, self._reaper),
        )
        fights, energy = situation.minds["fight"], situation.world.own["energy"]
        for kind, cheapest, cast in casters:
            rows = situation.commanded(kind)
            able = [
                row for row in rows if fights[row] != NO_FIGHT and energy[row] >= cheapest.energy
            ]
            for row in situation.in_turn(able, _CASTERS_AT_ONCE):
                if order := cast(situation, row):
                    yield order

    def _ghost(self, situation: Situation, row: int) -> Order | None:
        near = self._in_range(situation, row, _EMP)
        drained = np.minimum(near["shield"], _EMP_DRAIN) + np.minimum(near["energy"], _EMP_DRAIN)
        if order := self._cast(situation, row, _EMP, near, drained):
            return order
        # Damage interrupts the shot.
        if situation.minds["stance"][row] == RETREAT or situation.threat(row, False) > 0:
            return None
        near = self._in_range(situation, row, _SNIPE)
        harm = np.minimum(near["health"], _SNIPE_DAMAGE) * _has(situation, near, BIOLOGICAL)
        return self._cast(situation, row, _SNIPE, near, harm)

    def _raven(self, situation: Situation, row: int) -> Order | None:
        world = situation.world
        if UpgradeId.INTERFERENCEMATRIX in world.upgrades:
            near = self._in_range(situation, row, _MATRIX)
            value = situation.value(near) * _has(situation, near, MECHANICAL)
            if order := self._cast(situation, row, _MATRIX, near, value):
                return order
        near = self._in_range(situation, row, _SHREDDER)
        if order := self._cast(situation, row, _SHREDDER, near, situation.value(near)):
            return order
        near = self._in_range(situation, row, _TURRET)
        if not len(near) or world.own["energy"][row] < _SPARE_ENERGY:
            return None
        x, y = towards(position(world.own, row), position(near, 0), _TURRET_REACH)
        x, y = world.paths.nearest_open((x, y))
        return situation.order(row, _TURRET.ability, (round(x), round(y)), _TURRET.takes)

    def _reaper(self, situation: Situation, row: int) -> Order | None:
        key = _GRENADE.ability, int(situation.minds["tag"][row])
        near = self._in_range(situation, row, _GRENADE)
        near = select(near, ~near["flying"])
        # Between shots, so that the throw costs none.
        if key in self._marked or not len(near) or not situation.world.own["cooldown"][row]:
            return None
        at = position(situation.world.own, row)
        foe = near[distances(near, at).argmin()]
        place = float(foe.x + foe.vx * _GRENADE_LEAD), float(foe.y + foe.vy * _GRENADE_LEAD)
        length = min(float(np.hypot(place[0] - at[0], place[1] - at[1])), _GRENADE.range)
        self._marked[key] = situation.world.loop + _GRENADE_PAUSE
        return situation.order(row, _GRENADE.ability, towards(at, place, length), _GRENADE.takes)

    def _in_range(self, situation: Situation, row: int, spell: Spell) -> Units:
        own, targets = situation.world.own, situation.targets
        if own["energy"][row] < spell.energy:
            return targets[:0]
        tags = targets["tag"].tolist()
        fresh = np.array([(spell.ability, tag) not in self._marked for tag in tags], bool)
        return select(targets, fresh & (distances(targets, position(own, row)) <= spell.range))

    def _cast(
        self, situation: Situation, row: int, spell: Spell, near: Units, gains: np.ndarray
    ) -> Order | None:
        """Aim where the gains of the units caught add up to most, if that is enough."""
        if not len(near):
            return None
        caught = gaps(near, near) <= (spell.radius + near["radius"] if spell.radius else 0.0)
        totals = caught @ gains
        best = int(totals.argmax())
        if totals[best] < spell.worth:
            return None
        for tag in near["tag"][caught[best]].tolist():
            self._marked[spell.ability, tag] = situation.world.loop + spell.lasts
        target = position(near, best) if spell is _EMP else int(near["tag"][best])
        return situation.order(row, spell.ability, target, spell.takes)


def _has(situation: Situation, units: Units, attribute: int) -> np.ndarray:
    return situation.world.catalogue.stats["attributes"][units["type"]] & attribute > 0
