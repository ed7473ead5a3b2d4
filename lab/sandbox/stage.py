"""Two scripted clients in one sandbox game, for tests and benchmarks.

Everything goes through the protocol's bytes, but with no socket, so the calls are plain ones.
"""

import asyncio
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from s2clientprotocol import raw_pb2 as raw
from s2clientprotocol import sc2api_pb2 as api
from sc2.data import Race
from sc2.ids.ability_id import AbilityId
from sc2.ids.unit_typeid import UnitTypeId

from lab.sandbox.engine.simulation import Simulation
from lab.sandbox.maps import GameMap, Neutral
from lab.sandbox.protocol.lobby import Lobby, Staging
from lab.sandbox.protocol.session import Session

Point = tuple[float, float]
LOW_GROUND = 191
OPTIONS = api.InterfaceOptions(
    raw=True, score=True, show_cloaked=True, show_burrowed_shadows=True, show_placeholders=True
)


def open_field(side: int = 128, neutrals: Iterable[Neutral] = ()) -> GameMap:
    """Flat ground with no start locations, so with no starting units and no victory."""
    ground = np.pad(np.ones((side - 4, side - 4), bool), 2)
    height = np.full((side, side), LOW_GROUND, np.uint8)
    return GameMap("Field", ground, ground, height, (2, 2, side - 2, side - 2), (), (*neutrals,))


class Stage:
    """Players are 1 and 2, and a method's `by` is the one who asks. Units go by their tags."""

    def __init__(
        self,
        game_map: GameMap,
        races: Sequence[Race] = (Race.Terran, Race.Terran),
        seed: int = 0,
        spawns: Sequence[int] | None = None,
        **variants: Any,
    ) -> None:
        self.lobby = Lobby(None, Staging(variants, spawns, lambda name: game_map))
        self._events = asyncio.new_event_loop()
        self._sessions = {owner: Session(self.lobby) for owner in (1, 2)}
        self._observations: dict[int, api.ResponseObservation] = {}
        setup = [{"type": api.Participant}] * 2
        self.ask(
            create_game={
                "local_map": {"map_path": game_map.name},
                "player_setup": setup,
                "random_seed": seed,
            }
        )
        self._ask_both(*({"join_game": {"race": r.value, "options": OPTIONS}} for r in races))

    @property
    def simulation(self) -> Simulation:
        assert self.lobby.match and self.lobby.match.simulation
        return self.lobby.match.simulation

    @property
    def loop(self) -> int:
        return self.simulation.game.loop

    def close(self) -> None:
        self._events.close()

    def ask(self, by: int = 1, **request: Any) -> api.Response:
        return self._events.run_until_complete(self._exchange(by, request))

    async def _exchange(self, by: int, request: dict[str, Any]) -> api.Response:
        message = api.Request(**request).SerializeToString()
        return api.Response.FromString(await self._sessions[by].respond(message))

    def _ask_both(self, first: dict[str, Any], second: dict[str, Any]) -> None:
        async def both() -> None:
            responses = await asyncio.gather(self._exchange(1, first), self._exchange(2, second))
            for response in responses:
                if response.error:
                    raise RuntimeError(response.error[0])

        self._events.run_until_complete(both())

    def step(self, loops: int = 1) -> None:
        request = {"step": {"count": loops}}
        self._ask_both(request, request)
        self.catch_up()

    def catch_up(self) -> None:
        """Forget the observations of an earlier loop."""
        self._observations.clear()

    def observe(self, by: int = 1) -> api.ResponseObservation:
        if by not in self._observations:
            self._observations[by] = self.ask(by, observation={}).observation
        return self._observations[by]

    def player(self, by: int = 1) -> api.PlayerCommon:
        return self.observe(by).observation.player_common

    def units(self, *types: UnitTypeId, by: int = 1, owner: int | None = None) -> list[raw.Unit]:
        wanted = {type_id.value for type_id in types}
        return [
            unit
            for unit in self.observe(by).observation.raw_data.units
            if (not types or unit.unit_type in wanted) and owner in (None, unit.owner)
        ]

    def unit(self, tag: int, by: int = 1) -> raw.Unit | None:
        return next((unit for unit in self.units(by=by) if unit.tag == tag), None)

    def debug(self, by: int = 1, **command: Any) -> None:
        if errors := self.ask(by, debug={"debug": [command]}).error:
            raise RuntimeError(errors[0])

    def create_many(self, type_id: UnitTypeId, at: Point, count: int, owner: int = 1) -> list[int]:
        """Takes one loop."""
        before = {unit.tag for unit in self.units(by=owner)}
        position = {"x": at[0], "y": at[1]}
        self.debug(
            create_unit={
                "unit_type": type_id.value,
                "owner": owner,
                "pos": position,
                "quantity": count,
            }
        )
        self.step()
        return [u.tag for u in self.units(type_id, by=owner, owner=owner) if u.tag not in before]

    def create(self, type_id: UnitTypeId, at: Point, owner: int = 1) -> int:
        return self.create_many(type_id, at, 1, owner)[0]

    def order(
        self,
        tags: int | Sequence[int],
        ability: AbilityId,
        target: int | Point | None = None,
        queued: bool = False,
        by: int = 1,
    ) -> int:
        """Gives the immediate ActionResult."""
        command = raw.ActionRawUnitCommand(
            ability_id=ability.value,
            unit_tags=[tags] if isinstance(tags, int) else tags,
            queue_command=queued,
        )
        if isinstance(target, int):
            command.target_unit_tag = target
        elif target:
            command.target_world_space_pos.x, command.target_world_space_pos.y = target
        response = self.ask(by, action={"actions": [{"action_raw": {"unit_command": command}}]})
        if response.error:
            raise RuntimeError(response.error[0])
        return response.action.result[0]
