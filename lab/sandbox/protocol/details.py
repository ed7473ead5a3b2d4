"""A unit's buffs, and the fields that only its owner is sent."""

from sc2.ids.ability_id import AbilityId
from sc2.ids.buff_id import BuffId

from bot.kernels import Record, helper
from lab.sandbox.core.buffs import has_buff
from lab.sandbox.core.state import FOREVER, MAX_BUFFS, NOBODY, Bytes, Resource, Verb
from lab.sandbox.core.vision import sees
from lab.sandbox.protocol.wire import F, begin, end, integer, point, real

SNAPSHOT_TAG = 1 << 32  # what is added to a unit's tag to make its snapshot's
MAX_PASSENGERS = 200
ATTACK = AbilityId.ATTACK_ATTACK.value
HEAL = AbilityId.MEDIVACHEAL_HEAL.value
AWAIT_REFINERY = AbilityId.WORKERSTOPIDLEABILITYVESPENE_GATHER.value
MINERALS = BuffId.CARRYMINERALFIELDMINERALS.value
RICH_MINERALS = BuffId.CARRYHIGHYIELDMINERALFIELDMINERALS.value
GAS = BuffId.CARRYHARVESTABLEVESPENEGEYSERGAS.value


@helper
def write_buffs(game: Record, out: Bytes, at: int, unit: Record) -> int:
    remaining, total = unit.expiry_loop - game.loop, unit.expiry_loop - unit.born_loop
    for index in range(MAX_BUFFS if unit.buffs else 0):
        if has_buff(unit, index) and unit.buff_ends[index] > game.loop:
            at = integer(out, at, F.BUFF_IDS, game.buffs[index].buff_id)
            if unit.buff_ends[index] < FOREVER and not unit.expiry_loop:
                remaining, total = unit.buff_ends[index] - game.loop, game.buffs[index].loops
    if unit.carrying == Resource.GAS:
        at = integer(out, at, F.BUFF_IDS, GAS + game.kinds[unit.kind].gas_buff)
    elif unit.carrying == Resource.MINERALS:
        at = integer(out, at, F.BUFF_IDS, RICH_MINERALS if unit.rich_load else MINERALS)
    if remaining > 0:
        at = integer(out, at, F.BUFF_DURATION_REMAIN, remaining)
        at = integer(out, at, F.BUFF_DURATION_MAX, total)
    return at


@helper
def _tag_for(game: Record, viewer: int, slot: int, tag: int) -> int:
    target = game.units[slot]
    fogged = target.memory[viewer].known and not sees(game, viewer, target)
    return tag + SNAPSHOT_TAG * fogged


@helper
def _order(game: Record, out: Bytes, at: int, unit: Record, order: Record) -> int:
    ability = order.ability
    if order.verb == Verb.GATHER and game.shows_refinery_wait:
        ability = AWAIT_REFINERY if game.units[order.target].progress < 1.0 else ability
    at = start = begin(out, at, F.ORDERS)
    at = integer(out, at, F.ORDER_ABILITY, ability)
    if order.has_point:
        at = point(out, at, F.ORDER_POINT, order.x, order.y, 0.0)
    elif order.target != NOBODY:
        at = integer(out, at, F.ORDER_TAG, _tag_for(game, unit.owner, order.target, order.tag))
    if order.duration > 0.0:
        at = real(out, at, F.ORDER_PROGRESS, min(order.progress / order.duration, 1.0))
    return end(out, start, at)


@helper
def _orders(game: Record, out: Bytes, at: int, unit: Record) -> int:
    """A unit with no orders shows what it is attacking or healing of its own accord."""
    for index in range(unit.order_count):
        at = _order(game, out, at, unit, unit.orders[index])
    kind = game.kinds[unit.kind]
    healing = kind.heal_rate > 0.0 and kind.flying and unit.link != NOBODY
    if unit.order_count == 0 and (healing or (unit.target != NOBODY and kind.lists_weapon)):
        at = start = begin(out, at, F.ORDERS)
        at = integer(out, at, F.ORDER_ABILITY, HEAL if healing else ATTACK)
        tag = game.units[unit.link].tag if healing else unit.target_tag
        at = end(out, start, integer(out, at, F.ORDER_TAG, tag))
    return at


@helper
def _passengers(game: Record, out: Bytes, at: int, holder: Record) -> int:
    listed = 0
    for slot in range(game.slot_count if holder.cargo else 0):
        unit = game.units[slot]
        if unit.alive and unit.inside == holder.slot and listed < MAX_PASSENGERS:
            kind = game.kinds[unit.kind]
            listed += 1
            at = start = begin(out, at, F.PASSENGERS)
            at = integer(out, at, F.PASSENGER_TAG, unit.tag)
            at = integer(out, at, F.PASSENGER_TYPE, kind.type_id)
            at = real(out, at, F.PASSENGER_HEALTH, unit.health)
            at = real(out, at, F.PASSENGER_HEALTH_MAX, kind.health)
            at = real(out, at, F.PASSENGER_SHIELD, unit.shields)
            at = real(out, at, F.PASSENGER_SHIELD_MAX, kind.shields)
            at = real(out, at, F.PASSENGER_ENERGY, unit.energy)
            at = end(out, start, real(out, at, F.PASSENGER_ENERGY_MAX, kind.energy))
    return at


@helper
def _rallies(game: Record, out: Bytes, at: int, unit: Record) -> int:
    for index in range(2):
        rally = unit.rallies[index]
        if rally.placed:
            at = start = begin(out, at, F.RALLY_TARGETS)
            at = point(out, at, F.RALLY_POINT, rally.x, rally.y, 0.0)
            if rally.tag:
                at = integer(
                    out, at, F.RALLY_TAG, _tag_for(game, unit.owner, rally.target, rally.tag)
                )
            at = end(out, start, at)
    return at


@helper
def write_private(game: Record, out: Bytes, at: int, unit: Record) -> int:
    kind = game.kinds[unit.kind]
    at = _rallies(game, out, _orders(game, out, at, unit), unit)
    at = integer(out, at, F.ASSIGNED_HARVESTERS, unit.harvesters)
    at = integer(out, at, F.IDEAL_HARVESTERS, unit.ideal_harvesters)
    if kind.lists_weapon:
        at = real(
            out, at, F.WEAPON_COOLDOWN, 0.0 if kind.hides_cooldown else max(unit.cooldown, 0.0)
        )
    if unit.target != NOBODY:
        at = integer(out, at, F.ENGAGED_TARGET_TAG, unit.target_tag)
    if unit.add_on != NOBODY:
        add_on = game.units[unit.add_on]
        if add_on.progress >= 1.0 or game.tags_unfinished_add_ons:
            at = integer(out, at, F.ADD_ON_TAG, add_on.tag)
    # In real captures a command centre has these fields at loop 42, but not at loop 0.
    if kind.cargo_space and (unit.cargo or not kind.hall or game.loop):
        at = integer(out, at, F.CARGO_SPACE_TAKEN, unit.cargo)
        at = integer(out, at, F.CARGO_SPACE_MAX, kind.cargo_space)
    return _passengers(game, out, at, unit)
