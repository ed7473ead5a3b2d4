"""Turns a player's raw command into abilities of particular units."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from s2clientprotocol import error_pb2 as results
from sc2.dicts.unit_abilities import UNIT_ABILITIES
from sc2.ids.ability_id import AbilityId as A

from bot.rules.catalogue import standard
from lab.sandbox.abilities import smart
from lab.sandbox.abilities.base import (
    BY_ACTION,
    BY_USER,
    Ability,
    Refusal,
    Target,
    is_busy,
    require,
)
from lab.sandbox.abilities.production import Queued
from lab.sandbox.core.state import NOBODY, Verb
from lab.sandbox.engine.game import Game, TooManyUnits, Unit

_SMART = A.SMART.value
_MODELLED = {_SMART} | {key for card in BY_USER.values() for key in card}
_STIMS = (A.EFFECT_STIM.value, A.EFFECT_STIM_MARINE.value, A.EFFECT_STIM_MARAUDER.value)


class Command(NamedTuple):
    owner: int
    ability: int
    tags: tuple[int, ...]
    target: Target
    target_tag: int
    queued: bool


def unmodelled() -> list[A]:
    """What burnysc2 lists for the standard units, but the sandbox refuses."""
    listed = {
        a for unit, card in UNIT_ABILITIES.items() if unit.value in standard().units for a in card
    }
    return sorted((a for a in listed if a.value not in _MODELLED), key=lambda a: a.name)


def is_modelled(ability: int) -> bool:
    return ability in _MODELLED


def _final_type(game: Game, unit: Unit, queued: bool) -> int:
    """The type that the unit will have when a new order's turn comes."""
    type_id = game.type_of(unit)
    for index in range(unit.order_count if queued else min(unit.order_count, 1)):
        order = unit.orders[index]
        if order.verb == Verb.BUSY or (queued and order.verb == Verb.APPROACH):
            type_id = BY_ACTION[order.action].becomes or type_id
    return type_id


def _choose(game: Game, unit: Unit, command: Command) -> Ability:
    """Of the unit's abilities with this id, the first that can be used."""
    busy = unit.order_count and is_busy(unit)
    type_id = (
        _final_type(game, unit, command.queued) if busy or command.queued else game.type_of(unit)
    )
    if command.ability == _SMART:
        candidates = [smart.choose(game, unit, type_id, command.target)]
    else:
        candidates = BY_USER[type_id].get(command.ability, [])
    refusal = Refusal()
    for ability in candidates:
        try:
            if busy and not ability.works_while_busy:
                _require_deferrable(game, unit, ability, command.queued)
            ability.check(game, unit, command.target)
            return ability
        except Refusal as latest:
            refusal = latest if refusal.result == results.NotSupported else refusal
    raise refusal


def _require_deferrable(game: Game, unit: Unit, ability: Ability, queued: bool) -> None:
    changing_mode = BY_ACTION[unit.orders[0].action].becomes
    waits = queued or game.variants.defers_during_morph or game.kind(unit).structure
    require(changing_mode and waits and not isinstance(ability, Queued))


def _units(game: Game, command: Command) -> Iterator[Unit]:
    anyone = "control_enemy" in game.sides[command.owner].cheats
    for tag in command.tags:
        unit = game.by_tag(tag)
        if not (unit and unit.alive and (unit.owner == command.owner or (anyone and unit.owner))):
            continue
        if game.kind(unit).bunker and command.ability in _STIMS:
            yield from game.contents_of(unit)
        elif unit.inside == NOBODY or game.kind(game.units[unit.inside]).refinery:
            yield unit


def _fitness(unit: Unit, target: Target) -> tuple[int, float]:
    """Production goes to the shortest queue, and anything aimed to the nearest unit."""
    if target.given:
        return 0, math.dist((unit.x, unit.y), target[:2])
    return unit.order_count, 0.0


def run(game: Game, command: Command, for_real: bool) -> int:
    """Carry a command out, or only see whether it could be. Gives an ActionResult."""
    other = command.target.unit
    if other and (
        other.tag != command.target_tag or not (other.alive or game.kind(other).remembered)
    ):
        return results.CantTargetDeadUnits
    units = list(_units(game, command))
    if len(units) > 1:
        units.sort(key=lambda unit: _fitness(unit, command.target))
    result: int = results.YouCantControlThatUnit
    for unit in units:
        try:
            ability = _choose(game, unit, command)
            if for_real:
                ability.issue(game, unit, command.target, command.queued)
        except Refusal as refusal:
            result = result if result == results.Success else refusal.result
        except TooManyUnits:
            return results.CouldntAllocateUnit
        else:
            result = results.Success
            if not (for_real and ability.for_group):
                break
    return result


def available(game: Game, unit: Unit, ignore_costs: bool) -> list[Ability]:
    card = {
        ability.id: ability for group in BY_USER[game.type_of(unit)].values() for ability in group
    }
    offered = []
    for ability in card.values():
        try:
            require(ability.works_while_busy or not is_busy(unit))
            ability.offer(game, unit)
            if not ignore_costs:
                ability.afford(game, unit)
        except Refusal:
            continue
        offered.append(ability)
    return offered
