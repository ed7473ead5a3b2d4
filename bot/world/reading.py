"""Turns the protocol's units into arrays. Nothing here raises on an id that it does not know."""

from typing import Any

import numpy as np
from s2clientprotocol import raw_pb2
from sc2.ids.buff_id import BuffId

from bot.kernels import kernel, record
from bot.rules.facts import Role
from bot.rules.stats import TYPE_LIMIT, Stats
from bot.world import wire
from bot.world.terrain import VISIBLE, Cells
from bot.world.units import ABILITY_LIMIT, BOOSTED, CARRYING, HELD, SLOWED, STIMMED, UNIT, Units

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
_BUFF_TABLE = np.array([_BUFF_BITS.get(buff, 0) for buff in range(max(_BUFF_BITS) + 2)], np.int64)


def _order_field(name: str) -> int:
    return wire.number(name, raw_pb2.UnitOrder)


_COLUMNS = {
    **{
        name: wire.number(name)
        for name in (
            "tag",
            "radius",
            "health",
            "health_max",
            "shield",
            "energy",
            "build_progress",
            "cloak",
            "add_on_tag",
        )
    },
    "type": wire.number("unit_type"),
    "x": wire.POSITION + wire.X,
    "y": wire.POSITION + wire.Y,
    "attack_level": wire.number("attack_upgrade_level"),
    "armor_level": wire.number("armor_upgrade_level"),
    "shield_level": wire.number("shield_upgrade_level"),
    "flying": wire.number("is_flying"),
    "burrowed": wire.number("is_burrowed"),
    "hallucination": wire.number("is_hallucination"),
    "display": wire.number("display_type"),
    "buffs": wire.BUFFS,
    "cooldown": wire.number("weapon_cooldown"),
    "cargo": wire.number("cargo_space_taken"),
    "order_count": wire.ORDER_COUNT,
    "order": wire.FIRST_ORDER + _order_field("ability_id"),
    "order_tag": wire.FIRST_ORDER + _order_field("target_unit_tag"),
    "order_x": wire.ORDER_POINT + wire.X,
    "order_y": wire.ORDER_POINT + wire.Y,
    "order_progress": wire.FIRST_ORDER + _order_field("progress"),
    "next_order": wire.SECOND_ORDER + _order_field("ability_id"),
    "next_progress": wire.SECOND_ORDER + _order_field("progress"),
    "contents": wire.number("vespene_contents"),
    "harvesters": wire.number("assigned_harvesters"),
}
_ALLIANCE, _TAG, _MINERALS = map(wire.number, ("alliance", "tag", "mineral_contents"))
_DISPLAY_VISIBLE, _DISPLAY_HIDDEN = int(raw_pb2.Visible), int(raw_pb2.Hidden)
_CLOAKED = int(raw_pb2.Cloaked)
_DECOY = int(Role.DECOY)


def read_units(raw: Any, with_neutrals: bool) -> tuple[Units, Units, np.ndarray]:
    """Ours and the enemy's, sorted by tag, and the neutral ones of an ObservationRaw."""
    table = np.zeros((len(raw.units), wire.COLUMNS))
    data = np.frombuffer(bytearray(raw.SerializeToString()), np.uint8)
    table = table[: wire.tabulate(data, _BUFF_TABLE, with_neutrals, table)]
    # Placeholders and sensor blips have no tag.
    sides = np.where(table[:, _TAG] > 0, table[:, _ALLIANCE], 0)
    rows = np.lexsort((table[:, _TAG], sides))
    edges = np.searchsorted(
        sides[rows], [raw_pb2.Self, raw_pb2.Ally, raw_pb2.Neutral, raw_pb2.Enemy]
    )
    first_own, first_ally, first_neutral, first_enemy = edges.tolist()
    table, units = table[rows], np.zeros(len(rows), UNIT)
    for name, column in _COLUMNS.items():
        units[name] = table[:, column]
    neutrals = np.zeros(first_enemy - first_neutral, NEUTRAL)
    if with_neutrals:
        for name in NEUTRAL.names or ():
            neutrals[name] = units[name][first_neutral:first_enemy]
        neutrals["contents"] += table[first_neutral:first_enemy, _MINERALS].astype(np.int32)
    return units[first_own:first_ally], units[first_enemy:], neutrals


@kernel
def derive(units: Units, before: Units, stats: Stats, visibility: Cells, loop: int) -> None:
    """Fill in the derived fields. Both arrays are sorted by tag."""
    earlier = 0
    for row in range(len(units)):
        unit = units[row]
        if unit.type >= TYPE_LIMIT:
            unit.type = 0
        unit.order = min(unit.order, ABILITY_LIMIT - 1)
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
