"""Ids that burnysc2 does not know: the sign of a new patch."""

from typing import Any

from sc2.ids.ability_id import AbilityId
from sc2.ids.effect_id import EffectId
from sc2.ids.unit_typeid import UnitTypeId
from sc2.ids.upgrade_id import UpgradeId

KNOWN = {
    kind: frozenset(member.value for member in ids)
    for kind, ids in (
        ("unit", UnitTypeId),
        ("ability", AbilityId),
        ("upgrade", UpgradeId),
        ("effect", EffectId),
    )
}


def unknown_kinds(raw: Any) -> list[str]:
    """Which kinds of id in an ObservationRaw are outside the library's lists."""
    present = {
        "unit": {unit.unit_type for unit in raw.units},
        "ability": {order.ability_id for unit in raw.units for order in unit.orders},
        "upgrade": set(raw.player.upgrade_ids),
        "effect": {effect.effect_id for effect in raw.effects},
    }
    return [kind for kind, ids in present.items() if ids - KNOWN[kind]]
