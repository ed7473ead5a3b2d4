"""Places that are about to hurt: biles, storms, novas and the like."""

import math
from typing import Annotated

import numpy as np
from sc2.ids.effect_id import EffectId
from sc2.ids.unit_typeid import UnitTypeId as U

from bot.combat.minds import HOLD, KEEP, SHOOT
from bot.combat.steering import Ground, step_along
from bot.kernels import Array, Record, helper, record
from bot.world import World

HAZARD = record(x=np.float64, y=np.float64, radius=np.float64, hits_air=np.bool_)
Hazards = Annotated[np.ndarray, Array(HAZARD)]

# The least radius, whether flyers are hit, and the loops that it lasts from first being seen even
# if the game stops listing it: a bile leaves the list before it lands.
_EFFECTS = {
    EffectId.RAVAGERCORROSIVEBILECP.value: (0.5, True, 50),
    EffectId.PSISTORMPERSISTENT.value: (1.5, True, 0),
    EffectId.NUKEPERSISTENT.value: (8.0, True, 0),
    EffectId.BLINDINGCLOUDCP.value: (2.0, False, 0),
}
_NOVA, _NOVA_RADIUS, _NOVA_LEAD = U.DISRUPTORPHASED.value, 2.0, 4.0
_NONE = np.zeros(0, HAZARD)
_WARY = 1.0  # cells outside a hazard within which a unit will not walk towards it


class HazardWatch:
    def __init__(self) -> None:
        self._until: dict[tuple[float, float, float, bool], int] = {}

    def present(self, world: World) -> Hazards:
        earlier = self._until
        self._until = {hazard: end for hazard, end in earlier.items() if world.loop < end}
        for effect in world.effects:
            if effect.id in _EFFECTS:
                radius, hits_air, lasts = _EFFECTS[effect.id]
                hazard = effect.x, effect.y, max(effect.radius, radius), hits_air
                self._until[hazard] = earlier.get(hazard, world.loop + lasts)
        hazards = list(self._until)
        for row in np.flatnonzero(world.enemy["type"] == _NOVA):
            nova = world.enemy[row]
            x, y = nova.x + nova.vx * _NOVA_LEAD, nova.y + nova.vy * _NOVA_LEAD
            hazards.append((x, y, _NOVA_RADIUS, False))
        return np.array(hazards, HAZARD) if hazards else _NONE


@helper
def dodge(mind: Record, unit: Record, hazards: Hazards, ground: Ground, margin: float) -> bool:
    """Leave any hazard, and wait rather than walk into one. Returns whether the action changed."""
    away_x = away_y = 0.0
    blocked = False
    for place in range(len(hazards)):
        hazard = hazards[place]
        if unit.flying and not hazard.hits_air:
            continue
        dx, dy = unit.x - hazard.x, unit.y - hazard.y
        distance = math.hypot(dx, dy)
        depth = hazard.radius + unit.radius + margin - distance
        if depth > 0.0:
            away_x += depth * (dx / distance if distance > 0.01 else 1.0)
            away_y += depth * (dy / distance if distance > 0.01 else 0.0)
        elif depth > -_WARY and mind.action != KEEP and mind.action != SHOOT:
            blocked = blocked or (mind.x - unit.x) * dx + (mind.y - unit.y) * dy < 0.0
    depth = math.hypot(away_x, away_y)
    if depth > 0.0:
        scale = (depth + _WARY / 2) / depth
        step_along(mind, ground, unit.x, unit.y, unit.flying, away_x * scale, away_y * scale)
    elif blocked:
        mind.action = HOLD
    return depth > 0.0 or blocked
