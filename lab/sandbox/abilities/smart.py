"""The right click, and what a new unit does about its rally point."""

from sc2.ids.ability_id import AbilityId as A
from sc2.ids.unit_typeid import UnitTypeId as U

from lab.sandbox.abilities.base import BY_ACTION, BY_USER, Ability, Refusal, Target
from lab.sandbox.abilities.basic import is_harvestable
from lab.sandbox.abilities.cargo import BOARD, has_room
from lab.sandbox.abilities.construction import RESUME
from lab.sandbox.core.combat import plane_against
from lab.sandbox.core.state import NEUTRAL
from lab.sandbox.core.support import needs_care
from lab.sandbox.engine.game import Game, Unit

_ON_GROUND = (A.MOVE.value, A.RALLY_UNITS.value, A.RALLY_WORKERS.value)
_ON_RESOURCE = (A.MOVE.value, A.RALLY_WORKERS.value, A.RALLY_UNITS.value)


def choose(game: Game, unit: Unit, type_id: int, target: Target) -> Ability:
    card, other = BY_USER[type_id], target.unit
    preferred: tuple[int, ...] = _ON_GROUND
    if other:
        action = _special(game, unit, other)
        if action < 0:
            return BY_ACTION[action]
        resource = game.kind(other).resource or game.kind(other).refinery
        preferred = (action, *(_ON_RESOURCE if resource else _ON_GROUND))
    for ability in preferred:
        if card.get(ability):
            return card[ability][0]
    raise Refusal


def _special(game: Game, unit: Unit, other: Unit) -> int:
    kind, other_kind = game.kind(unit), game.kind(other)
    if other.owner == unit.owner and kind.type_id == U.SCV.value and _is_abandoned(game, other):
        return RESUME.action
    if kind.harvester and is_harvestable(game, unit, other):
        return A.HARVEST_GATHER.value
    if other.owner != unit.owner:
        hostile = other.owner != NEUTRAL or not other_kind.invulnerable
        able = kind.bunker or plane_against(game.core, unit, other) >= 0
        return A.ATTACK.value if hostile and able else 0
    if kind.harvester and other_kind.hall and other.progress >= 1.0 and unit.carrying:
        return A.HARVEST_RETURN.value
    if kind.repairs and needs_care(game.core, unit, other):
        return A.EFFECT_REPAIR.value
    if not other_kind.hall and has_room(game, other, unit):
        return BOARD.action
    if kind.speed and has_room(game, unit, other):
        return A.LOAD.value
    return A.MEDIVACHEAL_HEAL.value if kind.heal_rate and needs_care(game.core, unit, other) else 0


def _is_abandoned(game: Game, site: Unit) -> bool:
    return site.progress < 1.0 and not site.self_building and site.tended_loop < game.loop - 1


def follow_rally(game: Game, unit: Unit, rally: Unit) -> None:
    if not rally.placed:
        return
    other = game.by_tag(rally.tag) if rally.tag else None
    target = Target(rally.x, rally.y)
    if other and (other.alive or game.kind(other).resource):
        target = Target.on(other)
    try:
        ability = choose(game, unit, game.type_of(unit), target)
        ability.check(game, unit, target)
        ability.issue(game, unit, target, False)
    except Refusal:
        pass  # such as a rally on a unit that it cannot follow: the new unit stays where it is
