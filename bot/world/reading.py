"""Turns the protocol's units into arrays. Nothing here raises on an id that it does not know."""

from collections.abc import Sequence
from operator import attrgetter
from typing import Any

import numpy as np
from s2clientprotocol import raw_pb2
from sc2.ids.buff_id import BuffId

from bot.kernels import kernel, record
from bot.rules.facts import Role
from bot.rules.stats import TYPE_LIMIT, Stats
from bot.world.terrain import VISIBLE, Cells
from bot.world.units import BOOSTED, CARRYING, HELD, SLOWED, STIMMED, UNIT, Units

NEUTRAL = record(
    tag=np.int64, type=np.int32, x=np.float64, y=np.float64, radius=np.float64, contents=np.int32
)

_BUFF_BITS = {
    buff.value: bit
    for bit, names in {
        STIMMED: ("STIMPACK",),
        CARRYING: ("CARRY",),
        BOOSTED: ("MEDIVACSPEEDBOOST",),
        SLOWED: ("SLOW", "FUNGALGROWTH"),
        HELD: ("GRAVITONBEAM", "ORACLESTASISTRAPTARGET", "NEURALPARASITE"),
    }.items()
    for buff in BuffId
    if buff.name.startswith(names)
}
_public = attrgetter(
    *("radius", "health", "health_max", "shield", "energy", "build_progress"),
    *("attack_upgrade_level", "armor_upgrade_level", "shield_upgrade_level"),
    *("is_flying", "is_burrowed", "is_hallucination", "display_type", "cloak"),
)
_private = attrgetter("weapon_cooldown", "add_on_tag", "cargo_space_taken")
_harvest = attrgetter("vespene_contents", "assigned_harvesters")
_NO_ORDERS = (0, 0, 0, 0.0, 0.0, 0.0, 0, 0.0)
_NOT_OURS = (0.0, 0, 0, *_NO_ORDERS, 0, 0)
_FIELDS = UNIT.names or ()
_DERIVED = (0,) * (len(_FIELDS) - _FIELDS.index("kind"))
_DISPLAY_VISIBLE, _DISPLAY_HIDDEN = int(raw_pb2.Visible), int(raw_pb2.Hidden)
_CLOAKED = int(raw_pb2.Cloaked)
_DECOY = int(Role.DECOY)


def read_own(protos: Sequence[Any]) -> Units:
    rows = [
        _common(unit) + _private(unit) + _orders(unit.orders) + _harvest(unit) + _DERIVED
        for unit in protos
    ]
    return np.array(rows, UNIT)


def read_enemy(protos: Sequence[Any]) -> Units:
    return np.array([_common(unit) + _NOT_OURS + _DERIVED for unit in protos], UNIT)


def read_neutral(protos: Sequence[Any]) -> np.ndarray:
    rows = []
    for unit in protos:
        at = unit.pos
        contents = unit.mineral_contents or unit.vespene_contents
        rows.append((unit.tag, unit.unit_type, at.x, at.y, unit.radius, contents))
    return np.array(rows, NEUTRAL)


def _common(unit: Any) -> tuple[Any, ...]:
    buffs = 0
    for buff in unit.buff_ids:
        buffs |= _BUFF_BITS.get(buff, 0)
    at = unit.pos
    return (unit.tag, unit.unit_type, at.x, at.y, *_public(unit), buffs)


def _orders(orders: Any) -> tuple[Any, ...]:
    count = len(orders)
    if not count:
        return _NO_ORDERS
    first = orders[0]
    at = first.target_world_space_pos
    second = (orders[1].ability_id, orders[1].progress) if count > 1 else (0, 0.0)
    return (count, first.ability_id, first.target_unit_tag, at.x, at.y, first.progress, *second)


@kernel
def derive(units: Units, before: Units, stats: Stats, visibility: Cells, loop: int) -> None:
    """Fill in the derived fields. Both arrays are sorted by tag."""
    earlier = 0
    for row in range(len(units)):
        unit = units[row]
        if unit.type >= TYPE_LIMIT:
            unit.type = 0
        facts = stats[unit.type]
        unit.kind, unit.role, unit.structure = facts.kind, facts.role, facts.structure
        unit.seen, unit.located = loop, True
        unit.undetected = unit.display == _DISPLAY_HIDDEN or unit.cloak == _CLOAKED
        # Linux 4.10 marks attackers on high ground as visible, so the grid has the last word.
        y = min(int(unit.y), visibility.shape[0] - 1)
        x = min(int(unit.x), visibility.shape[1] - 1)
        in_sight = unit.display == _DISPLAY_VISIBLE and (unit.flying or visibility[y, x] == VISIBLE)
        unit.targetable = in_sight and not unit.undetected and facts.role != _DECOY
        if unit.health_max == 0.0:
            unit.health = unit.health_max = max(facts.health, 1.0)
            unit.shield = facts.shields
            unit.flying = unit.flying or facts.flying
            if unit.build_progress == 0.0:
                unit.build_progress = 1.0
        while earlier < len(before) and before[earlier].tag < unit.tag:
            earlier += 1
        if earlier < len(before) and before[earlier].tag == unit.tag:
            elapsed = max(loop - before[earlier].seen, 1)
            unit.vx = (unit.x - before[earlier].x) / elapsed
            unit.vy = (unit.y - before[earlier].y) / elapsed
