"""Actions, queries and debug commands, from their messages."""

import math
from functools import partial
from typing import Any

from s2clientprotocol import common_pb2 as common
from s2clientprotocol import debug_pb2 as debug
from s2clientprotocol import error_pb2 as results
from s2clientprotocol import query_pb2 as query
from s2clientprotocol import raw_pb2 as raw
from s2clientprotocol import sc2api_pb2 as api
from sc2.ids.ability_id import AbilityId

from lab.sandbox.abilities.base import (
    BY_ACTION,
    BY_USER,
    LISTED,
    NO_TARGET,
    Refusal,
    Target,
    require,
)
from lab.sandbox.core.loop import path_length
from lab.sandbox.core.state import MAX_UNITS, NEUTRAL, Mover
from lab.sandbox.core.vision import sees
from lab.sandbox.engine import cheats, commands
from lab.sandbox.engine.game import Game
from lab.sandbox.protocol.details import SNAPSHOT_TAG
from lab.sandbox.protocol.view import View

_VALUES = {1: "energy", 2: "health", 3: "shields"}
_PLACES = {key: a for a in BY_ACTION.values() if a.places for key in (a.generic, a.id)}
_AUTOCASTS = {ability.value for ability, row in LISTED.items() if row["autocast"]}


class BadRequest(Exception):
    """Its message goes back in the response's `error`."""


def _point(game: Game, point: common.Point2D) -> tuple[float, float]:
    require(math.isfinite(point.x) and math.isfinite(point.y), results.Error)
    return game.clamp(point.x, point.y)


def _target(game: Game, owner: int, message: raw.ActionRawUnitCommand) -> Target:
    """A structure in the fog answers only to its snapshot's tag, and is where it was last seen."""
    if message.HasField("target_world_space_pos"):
        return Target(*_point(game, message.target_world_space_pos))
    if not message.HasField("target_unit_tag"):
        return NO_TARGET
    unit = game.by_tag(message.target_unit_tag)
    if unit and unit.alive and (unit.owner == owner or sees(game.core, owner, unit)):
        return Target.on(unit)
    unit = game.by_tag(message.target_unit_tag - SNAPSHOT_TAG)
    if unit and unit.memory[owner].known:
        return Target(unit.memory[owner].x, unit.memory[owner].y, unit)
    raise Refusal(results.MustTargetVisibleUnit)


def act(view: View, action: api.Action) -> Any:
    simulation, game, owner = view.simulation, view.game, view.owner
    which = action.action_raw.WhichOneof("action")
    if which == "unit_command":
        message = action.action_raw.unit_command
        try:
            target = _target(game, owner, message)
        except Refusal as refusal:
            return refusal.result
        tag = target.unit.tag if target.unit else 0
        tags = tuple(dict.fromkeys(message.unit_tags))
        result = simulation.submit(
            commands.Command(owner, message.ability_id, tags, target, tag, message.queue_command)
        )
        if result == results.Success:
            game.sides[owner].actions.append((game.loop, action))
        return result
    if which == "toggle_autocast":
        simulation.defer(
            owner, partial(_toggle_autocast, game, owner, action.action_raw.toggle_autocast)
        )
    elif which == "camera_move":
        centre = action.action_raw.camera_move.center_world_space
        view.camera = (centre.x, centre.y)
    elif action.HasField("action_chat"):
        simulation.defer(owner, partial(_say, game, owner, action.action_chat))
    else:
        return results.NotSupported
    return results.Success


def _toggle_autocast(game: Game, owner: int, message: raw.ActionRawToggleAutocast) -> None:
    for unit in map(game.by_tag, message.unit_tags):
        if unit and unit.owner == owner:
            card = BY_USER[game.type_of(unit)].get(message.ability_id, ())
            unit.autocasts ^= any(ability.id in _AUTOCASTS for ability in card)


def _say(game: Game, owner: int, chat: api.ActionChat) -> None:
    for listener in (owner,) if chat.channel == api.ActionChat.Team else (1, 2):
        game.sides[listener].chat.append((owner, chat.message))


def answer(view: View, request: query.RequestQuery) -> query.ResponseQuery:
    response = query.ResponseQuery()
    for path in request.pathing:
        response.pathing.add(distance=_distance(view, path))
    for site in request.placements:
        response.placements.add(result=_placement(view.game, view.owner, site))
    for asked in request.abilities:
        entry, unit = (
            response.abilities.add(unit_tag=asked.unit_tag),
            view.game.by_tag(asked.unit_tag),
        )
        if unit and unit.alive and unit.owner == view.owner:
            entry.unit_type_id = view.game.type_of(unit)
            offered = commands.available(view.game, unit, request.ignore_resource_requirements)
            for ability in offered:
                entry.abilities.add(ability_id=ability.id, requires_point=ability.aims == "Point")
            if any(ability.aims == "PointOrUnit" for ability in offered):
                entry.abilities.add(ability_id=AbilityId.SMART.value)
    return response


def _distance(view: View, request: query.RequestQueryPathing) -> float:
    game, mover = view.game, Mover.SMALL
    try:
        start, end = _point(game, request.start_pos), _point(game, request.end_pos)
    except Refusal:
        return 0.0
    if request.HasField("unit_tag"):
        unit = game.by_tag(request.unit_tag)
        if not (unit and sees(game.core, view.owner, unit)):
            return 0.0
        start, mover = (unit.x, unit.y), game.kind(unit).mover
        if game.kind(unit).flying:
            return math.dist(start, end)
    ground = game.map.pathable if game.variants.paths_into_structures else view.walkable()
    if not ground[int(end[1]), int(end[0])]:
        return 0.0
    return path_length(game.memory, int(mover), *start, *end)


def _placement(game: Game, owner: int, request: query.RequestQueryBuildingPlacement) -> int:
    ability, point = _PLACES.get(request.ability_id), request.target_pos
    if ability is None:
        return results.NotSupported
    if game.clamp(point.x, point.y) != (point.x, point.y) or math.isnan(point.x + point.y):
        return results.CantBuildLocationInvalid
    return ability.verdict(game, owner, point.x, point.y, game.by_tag(request.placing_unit_tag))


def cheat(view: View, command: debug.DebugCommand) -> None:
    """Like an order, it takes effect with the next step. Drawing is accepted and ignored."""
    simulation, game, owner = view.simulation, view.game, view.owner
    which = command.WhichOneof("command")
    if which == "create_unit":
        simulation.defer(owner, _creation(game, command.create_unit))
    elif which == "kill_unit":
        for tag in command.kill_unit.tag:
            real_tag = tag if game.by_tag(tag) else tag - SNAPSHOT_TAG
            simulation.defer(owner, partial(cheats.destroy, game, real_tag))
    elif which == "unit_value":
        change = command.unit_value
        if not math.isfinite(change.value):
            raise BadRequest("A unit's value must be a finite number")
        field = _VALUES[change.unit_value]
        simulation.defer(
            owner, partial(cheats.set_value, game, change.unit_tag, field, change.value)
        )
    elif which == "game_state":
        name = debug.DebugGameState.Name(command.game_state)
        simulation.defer(owner, partial(cheats.switch, game, owner, name))
    elif which == "end_game":
        surrenders = command.end_game.end_result == debug.DebugEndGame.Surrender
        simulation.defer(owner, partial(simulation.end, 3 - owner if surrenders else owner))


def _creation(game: Game, request: debug.DebugCreateUnit) -> partial[None]:
    if not cheats.can_create(game, request.unit_type):
        raise BadRequest(f"The sandbox has no unit type {request.unit_type}")
    if request.quantity > MAX_UNITS:
        raise BadRequest(f"The sandbox holds at most {MAX_UNITS} units")
    if not math.isfinite(request.pos.x + request.pos.y):
        raise BadRequest("A new unit's position must be finite")
    owner = request.owner if request.owner in (1, 2) else NEUTRAL
    if owner == NEUTRAL and request.unit_type in game.rules.units:
        raise BadRequest("A race's unit must be given to player 1 or 2")
    at = game.clamp(request.pos.x, request.pos.y)
    return partial(cheats.create, game, owner, request.unit_type, *at, request.quantity)
