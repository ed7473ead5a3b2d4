"""Building, repairing, healing and recovering."""

from bot.kernels import Record, helper
from bot.rules.stats import BIOLOGICAL, MECHANICAL
from lab.sandbox.core.damage import hurt
from lab.sandbox.core.movement import close_in, is_cut_off
from lab.sandbox.core.neighbours import find_owned
from lab.sandbox.core.orders import finish_order, has_target, report
from lab.sandbox.core.space import gap
from lab.sandbox.core.state import NOBODY, Event

STARTING_HEALTH = 0.1
BUILD_REACH = 0.4
REPAIR_REACH = 0.3
REPAIR_PRICE = 0.25
BURN_BELOW = 1 / 3
BURN_RATE = 3 / 16
SHIELD_RATE = 2 / 16
SHIELD_DELAY = 160
PATIENT_SCAN_RANGE = 6.0
PATIENT_SCAN_LOOPS = 6


@helper
def add_progress(game: Record, unit: Record) -> None:
    kind = game.kinds[unit.kind]
    step = min(1.0 / (unit.timer or kind.build_loops), 1.0 - unit.progress)
    unit.progress += step
    gained = step * (1.0 - STARTING_HEALTH)
    unit.health = min(unit.health + gained * kind.health + 1e-9, kind.health)
    unit.shields = min(unit.shields + gained * kind.shields + 1e-9, kind.shields)
    game.players[unit.owner].active_loop = game.loop
    if unit.progress > 1.0 - 1e-9:
        unit.progress, unit.timer = 1.0, 0.0
        report(game, Event.BUILT, unit.slot, unit.owner)


@helper
def construct(game: Record, unit: Record) -> None:
    order = unit.orders[0]
    if not has_target(game, order) or is_cut_off(unit):
        finish_order(unit)
        return
    site = game.units[order.target]
    if site.progress >= 1.0:
        finish_order(unit)
    elif close_in(game, unit, site, BUILD_REACH):
        unit.ghosting = True
        if site.tended_loop != game.loop:
            site.tended_loop = game.loop
            add_progress(game, site)


@helper
def recover(game: Record, unit: Record) -> None:
    kind = game.kinds[unit.kind]
    if kind.energy > 0.0:
        rate = unit.energy_rate if unit.energy_rate < 0.0 else kind.energy_rate + unit.energy_rate
        unit.energy = min(max(unit.energy + rate, 0.0), kind.energy)
        if unit.energy == 0.0:
            unit.buffs_change = game.loop
    if unit.shields < kind.shields and game.loop - unit.hurt_loop >= SHIELD_DELAY:
        unit.shields = min(unit.shields + SHIELD_RATE, kind.shields)
    if unit.life_rate < 0.0:
        hurt(game, unit, -unit.life_rate, True, 3 - unit.owner)
    if unit.health < kind.health:
        rested = game.loop - unit.hurt_loop >= kind.regeneration_delay
        rate = (kind.regeneration if rested else 0.0) + max(unit.life_rate, 0.0)
        unit.health = min(unit.health + rate, kind.health)
        if kind.burns and unit.health < kind.health * BURN_BELOW:
            hurt(game, unit, BURN_RATE, True, 0)


@helper
def needs_care(game: Record, unit: Record, other: Record) -> bool:
    """Whether this medivac, battery or repairer could do anything for the other."""
    kind, other_kind = game.kinds[unit.kind], game.kinds[other.kind]
    if not other.alive or other.slot == unit.slot or other.inside != NOBODY or other.progress < 1.0:
        return False
    if kind.heals_shields:
        return other.shields < other_kind.shields
    if kind.repairs:
        return other.health < other_kind.health and other_kind.attributes & MECHANICAL != 0
    curable = other_kind.attributes & BIOLOGICAL and not (other_kind.structure or other_kind.flying)
    return other.health < other_kind.health and bool(curable)


@helper
def _repair(game: Record, unit: Record, other: Record) -> bool:
    kind, player = game.kinds[other.kind], game.players[unit.owner]
    amount = min(kind.health / kind.build_loops, kind.health - other.health)
    share = REPAIR_PRICE * amount / kind.health
    if player.minerals < share * kind.minerals or player.gas < share * kind.gas:
        return False
    player.minerals -= share * kind.minerals
    player.gas -= share * kind.gas
    player.repair_minerals += share * kind.minerals
    player.repair_gas += share * kind.gas
    player.life_healed += amount
    other.health = min(other.health + amount + 1e-9, kind.health)
    return True


@helper
def _heal(game: Record, unit: Record, other: Record) -> bool:
    kind, other_kind = game.kinds[unit.kind], game.kinds[other.kind]
    if other.tended_loop == game.loop:
        return False
    other.tended_loop = game.loop
    amount = min(kind.heal_rate, unit.energy / kind.heal_cost)
    if kind.heals_shields:
        amount = min(amount, other_kind.shields - other.shields)
        other.shields = min(other.shields + amount + 1e-9, other_kind.shields)
        game.players[unit.owner].shields_healed += amount
    else:
        amount = min(amount, other_kind.health - other.health)
        other.health = min(other.health + amount + 1e-9, other_kind.health)
        game.players[unit.owner].life_healed += amount
    unit.energy = max(unit.energy - amount * kind.heal_cost, 0.0)
    return True


@helper
def tend(game: Record, unit: Record, other: Record, may_move: bool) -> bool:
    """One loop of repair or healing. False when there is no more to be done."""
    kind = game.kinds[unit.kind]
    reach = REPAIR_REACH if kind.repairs else kind.heal_range
    if not needs_care(game, unit, other) or unit.unpowered or unit.silenced:
        return False
    if gap(game, unit, other) > reach:
        return may_move and not close_in(game, unit, other, reach) and not is_cut_off(unit)
    return _repair(game, unit, other) if kind.repairs else _heal(game, unit, other)


@helper
def tend_nearby(game: Record, unit: Record, may_move: bool) -> bool:
    """Autocast. Tells whether the unit has a patient."""
    if unit.link == NOBODY and game.loop >= unit.ready_loop:
        unit.ready_loop = game.loop + PATIENT_SCAN_LOOPS
        kind = game.kinds[unit.kind]
        least = PATIENT_SCAN_RANGE if may_move else max(kind.heal_range, REPAIR_REACH)
        for index in range(find_owned(game, unit.owner, unit.x, unit.y, least + unit.radius, 0)):
            other = game.units[game.found[index]]
            free = kind.repairs or other.tended_loop < game.loop - 1
            # A battery keeps its energy for units and for structures that fight.
            idle_structure = game.kinds[other.kind].structure and not game.kinds[other.kind].armed
            if (
                free
                and needs_care(game, unit, other)
                and not (kind.heals_shields and idle_structure)
            ):
                between = gap(game, unit, other)
                if between <= least:
                    unit.link, least = other.slot, between
    if unit.link != NOBODY:
        patient = game.units[unit.link]
        if patient.owner != unit.owner or not tend(game, unit, patient, may_move):
            unit.link, unit.ready_loop = NOBODY, 0
    return unit.link != NOBODY
