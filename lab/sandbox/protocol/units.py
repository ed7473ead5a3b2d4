"""The units of an observation, with the fields that the real game sends for each sort."""

from enum import IntEnum

import numpy as np

from bot.kernels import Record, helper, kernel
from lab.sandbox.core.census import count_harvesters
from lab.sandbox.core.movement import facing
from lab.sandbox.core.space import cell_at, length
from lab.sandbox.core.state import NEUTRAL, NOBODY, SIDE, Bytes, Games, Resource
from lab.sandbox.core.vision import in_sight, is_concealed, is_detected, remember, sees
from lab.sandbox.protocol.details import SNAPSHOT_TAG, write_buffs, write_private
from lab.sandbox.protocol.wire import F, begin, end, integer, point, real

SELF, NEUTRAL_ALLIANCE, ENEMY = 1, 3, 4
NEUTRAL_OWNER = 16
CLOAKED, CLOAKED_DETECTED, NOT_CLOAKED, CLOAKED_ALLIED = 1, 2, 3, 4
FLIGHT_HEIGHT = 3.75
# An attacker on high ground shows for this long after each shot.
MUZZLE_FLASH_LOOPS = 24
BUFFER_BYTES = 1 << 23


class Display(IntEnum):
    VISIBLE = 1
    SNAPSHOT = 2
    HIDDEN = 3
    PLACEHOLDER = 4


@helper
def _place(game: Record, out: Bytes, at: int, x: float, y: float, flying: bool) -> int:
    z = game.height[cell_at(x, y)] / 255 * 32 - 16
    return point(out, at, F.POS, x, y, z + FLIGHT_HEIGHT * flying)


@helper
def _identity(out: Bytes, at: int, display: Display, viewer: int, owner: int, type_id: int) -> int:
    alliance = SELF if owner == viewer else NEUTRAL_ALLIANCE if owner == NEUTRAL else ENEMY
    at = integer(out, at, F.DISPLAY_TYPE, display.value)
    at = integer(out, at, F.ALLIANCE, alliance)
    at = integer(out, at, F.UNIT_TYPE, type_id)
    if display != Display.HIDDEN:
        at = integer(out, at, F.OWNER, owner if owner != NEUTRAL else NEUTRAL_OWNER)
    at = integer(out, at, F.IS_ON_SCREEN, False)
    return integer(out, at, F.IS_BLIP, False)


@helper
def _snapshot(game: Record, out: Bytes, at: int, viewer: int, unit: Record) -> int:
    memory = unit.memory[viewer]
    kind = game.kinds[memory.kind]
    at = start = begin(out, at, F.UNITS)
    at = _identity(out, at, Display.SNAPSHOT, viewer, unit.owner, kind.type_id)
    at = integer(out, at, F.TAG, unit.tag + SNAPSHOT_TAG)
    at = _place(game, out, at, memory.x, memory.y, False)
    at = real(out, at, F.FACING, 0.0)
    at = real(out, at, F.RADIUS, unit.radius)
    at = real(out, at, F.BUILD_PROGRESS, memory.progress)
    at = integer(out, at, F.CLOAK, 0)
    return end(out, start, integer(out, at, F.IS_POWERED, False))


@helper
def _hidden(game: Record, out: Bytes, at: int, viewer: int, unit: Record) -> int:
    kind = game.kinds[unit.kind]
    at = start = begin(out, at, F.UNITS)
    at = _identity(out, at, Display.HIDDEN, viewer, unit.owner, kind.type_id)
    at = integer(out, at, F.TAG, unit.tag)
    at = _place(game, out, at, unit.x, unit.y, kind.flying)
    at = real(out, at, F.RADIUS, unit.radius)
    at = integer(out, at, F.CLOAK, CLOAKED)
    at = integer(out, at, F.IS_FLYING, kind.flying)
    return end(out, start, integer(out, at, F.IS_BURROWED, kind.burrowed))


@helper
def _blip(game: Record, out: Bytes, at: int, unit: Record) -> int:
    at = start = begin(out, at, F.UNITS)
    at = integer(out, at, F.DISPLAY_TYPE, Display.HIDDEN.value)
    at = integer(out, at, F.ALLIANCE, ENEMY)
    at = _place(game, out, at, unit.x, unit.y, False)
    return end(out, start, integer(out, at, F.IS_BLIP, True))


@helper
def _placeholders(game: Record, out: Bytes, at: int, unit: Record) -> int:
    for index in range(unit.order_count):
        order = unit.orders[index]
        if order.placeholder:
            kind = game.kinds[order.item]
            at = start = begin(out, at, F.UNITS)
            at = _identity(out, at, Display.PLACEHOLDER, unit.owner, unit.owner, kind.type_id)
            at = _place(game, out, at, order.x, order.y, False)
            at = end(out, start, real(out, at, F.RADIUS, kind.radius))
    return at


@helper
def _condition(game: Record, out: Bytes, at: int, unit: Record) -> int:
    kind = game.kinds[unit.kind]
    at = real(out, at, F.HEALTH, unit.health)
    at = real(out, at, F.HEALTH_MAX, kind.health)
    at = real(out, at, F.SHIELD, unit.shields)
    at = real(out, at, F.SHIELD_MAX, kind.shields)
    at = real(out, at, F.ENERGY, unit.energy)
    at = real(out, at, F.ENERGY_MAX, kind.energy)
    at = integer(out, at, F.IS_FLYING, kind.flying or unit.lifted)
    at = integer(out, at, F.IS_BURROWED, kind.burrowed)
    at = integer(out, at, F.IS_ACTIVE, unit.order_count > 0 or unit.target != NOBODY)
    at = integer(out, at, F.ARMOR_UPGRADE_LEVEL, kind.armor_level)
    at = integer(out, at, F.SHIELD_UPGRADE_LEVEL, kind.shield_level)
    if kind.lists_weapon:
        at = integer(out, at, F.ATTACK_UPGRADE_LEVEL, kind.attack_level)
    if kind.reports_power:
        at = integer(out, at, F.IS_POWERED, kind.needs_power and not unit.unpowered)
    if kind.detection > 0.0:
        at = real(out, at, F.DETECT_RANGE, kind.detection)
    if kind.radar > 0.0:
        at = real(out, at, F.RADAR_RANGE, kind.radar)
    if kind.resource == Resource.MINERALS:
        at = integer(out, at, F.MINERAL_CONTENTS, unit.contents)
    elif kind.resource == Resource.GAS or kind.refinery:
        geyser = game.units[unit.link if kind.refinery else unit.slot]
        at = integer(out, at, F.VESPENE_CONTENTS, geyser.contents)
    return at


@helper
def _in_full(game: Record, out: Bytes, at: int, viewer: int, unit: Record, display: Display) -> int:
    kind, own = game.kinds[unit.kind], unit.owner == viewer
    at = start = begin(out, at, F.UNITS)
    at = _identity(out, at, display, viewer, unit.owner, kind.type_id)
    at = integer(out, at, F.TAG, unit.tag)
    at = _place(game, out, at, unit.x, unit.y, kind.flying)
    at = real(out, at, F.FACING, facing(unit))
    at = real(out, at, F.RADIUS, unit.radius)
    at = real(out, at, F.BUILD_PROGRESS, unit.progress)
    cloak = CLOAKED_ALLIED if own else CLOAKED_DETECTED
    at = integer(out, at, F.CLOAK, cloak if is_concealed(game, unit) else NOT_CLOAKED)
    at = integer(out, at, F.IS_SELECTED, False)
    unmasked = unit.hallucination and (own or is_detected(game, viewer, unit))
    at = integer(out, at, F.IS_HALLUCINATION, unmasked)
    at = write_buffs(game, out, _condition(game, out, at, unit), unit)
    return end(out, start, write_private(game, out, at, unit) if own else at)


@helper
def _on_radar(game: Record, unit: Record, towers: int) -> bool:
    for index in range(towers):
        tower = game.units[game.found[index]]
        if length(tower.x - unit.x, tower.y - unit.y) <= game.kinds[tower.kind].radar:
            return not is_concealed(game, unit)
    return False


@helper
def _foreign(game: Record, out: Bytes, at: int, viewer: int, unit: Record, towers: int) -> int:
    kind, options = game.kinds[unit.kind], game.players[viewer]
    present = unit.alive and unit.inside == NOBODY
    if kind.resource == Resource.GAS and unit.link != NOBODY and not game.lists_covered_geysers:
        refinery = game.units[unit.link]
        if refinery.owner == viewer or refinery.memory[viewer].known:
            return at
    scenery = unit.owner == NEUTRAL and not kind.remembered and kind.speed == 0.0
    firing = game.loop - unit.fired_loop < MUZZLE_FLASH_LOOPS and not is_concealed(game, unit)
    seen = sees(game, viewer, unit) or (present and scenery)
    if seen or (present and firing and not unit.memory[viewer].known):
        shown = seen or game.flashes_are_visible
        return _in_full(game, out, at, viewer, unit, Display.VISIBLE if shown else Display.SNAPSHOT)
    if unit.memory[viewer].known:
        return _snapshot(game, out, at, viewer, unit)
    if present and in_sight(game, viewer, unit):
        shadow = unit.walking and options.shows_shadows
        if shadow if kind.burrowed else options.shows_cloaked:
            return _hidden(game, out, at, viewer, unit)
    elif present and unit.owner != NEUTRAL and _on_radar(game, unit, towers):
        return _blip(game, out, at, unit)
    return at


@kernel
def write_units(games: Games, viewer: int, out: Bytes) -> int:
    """ObservationRaw's `units`. Returns their length."""
    game = games[0]
    remember(game)
    count_harvesters(game, viewer)
    towers = at = 0
    for slot in range(game.slot_count):
        unit = game.units[slot]
        if unit.alive and unit.owner == viewer and unit.progress >= 1.0:
            game.found[towers] = slot
            towers += game.kinds[unit.kind].radar > 0.0
    for slot in range(game.slot_count):
        unit = game.units[slot]
        if game.kinds[unit.kind].type_id == 0:
            continue
        if unit.owner != viewer:
            at = _foreign(game, out, at, viewer, unit, towers)
        elif unit.alive and unit.inside == NOBODY:
            at = _in_full(game, out, at, viewer, unit, Display.VISIBLE)
            if game.players[viewer].shows_placeholders:
                at = _placeholders(game, out, at, unit)
    return at


@kernel
def write_fog(games: Games, viewer: int, width: int, visibility: Bytes, creep: Bytes) -> None:
    """A byte for each cell of the map in each. Creep in the fog stays as it was last seen."""
    game = games[0]
    player = game.players[viewer]
    everywhere = player.all_seeing
    for row in range(len(visibility) // width):
        first, last = row * SIDE, row * SIDE + width
        watchers, explored = player.watchers[first:last], player.explored[first:last]
        actual, known = game.creep[first:last], player.seen_creep[first:last]
        shown, creep_shown = visibility[row * width :], creep[row * width :]
        for x in range(len(watchers)):
            shown[x] = np.uint8(2) if (watchers[x] > 0) | everywhere else explored[x]
        for x in range(len(watchers)):
            known[x] = actual[x] if shown[x] == 2 else known[x]
        for x in range(len(watchers)):
            creep_shown[x] = known[x]
