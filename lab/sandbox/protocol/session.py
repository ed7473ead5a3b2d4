"""One client's conversation."""

import json
from dataclasses import asdict
from typing import Any

from google.protobuf.message import DecodeError
from loguru import logger
from s2clientprotocol import sc2api_pb2 as api

from lab.sandbox import maps
from lab.sandbox.engine.variants import LADDER_BUILD, RETAIL_BUILD
from lab.sandbox.protocol import requests, wire
from lab.sandbox.protocol.game_data import game_data
from lab.sandbox.protocol.lobby import Lobby
from lab.sandbox.protocol.match import Match, Seat
from lab.sandbox.protocol.requests import BadRequest
from lab.sandbox.protocol.view import Pieces, View

_VERSIONS = {LADDER_BUILD: "4.10.0", RETAIL_BUILD: "5.0.14"}
_FIELDS = {field.name: field.number for field in api.Response.DESCRIPTOR.fields}


class Session:
    """A request named `x` is answered by the method `on_x`."""

    def __init__(self, lobby: Lobby, key: str = "") -> None:
        self._lobby, self._key = lobby, key
        self._place: tuple[Match, Seat] | None = None
        self.status = api.launched

    async def respond(self, message: bytes) -> bytes:
        envelope, body = api.Response(), []
        try:
            request = api.Request.FromString(message)
            envelope.id = request.id
            body = await self._dispatch(request)
        except DecodeError:
            envelope.error.append("Could not parse the request")
        except BadRequest as error:
            envelope.error.append(str(error))
        except Exception as error:
            logger.exception("The sandbox failed on a request")
            envelope.error.append(f"The sandbox failed: {error!r}")
        envelope.status = self.status
        return b"".join([*body, envelope.SerializeToString()])

    async def _dispatch(self, request: api.Request) -> Pieces:
        name = request.WhichOneof("request")
        if name is None:
            raise BadRequest("The request is empty")
        handler = getattr(self, f"on_{name}", None)
        if handler is None:
            raise BadRequest(f"The sandbox does not support {name}")
        answer = await handler(getattr(request, name))
        return wire.nested(
            _FIELDS[name], *(answer if isinstance(answer, list) else [answer.SerializeToString()])
        )

    def close(self) -> None:
        if self._place:
            match, seat = self._place
            self._place = None
            match.leave(seat)

    def _seated(self, may_have_ended: bool = True) -> tuple[Match, Seat, View]:
        if self._place is None or self._place[1].view is None:
            raise BadRequest("Not in a game")
        if self.status == api.ended and not may_have_ended:
            raise BadRequest("Game has already ended")
        return *self._place, self._place[1].view

    async def on_ping(self, request: Any) -> api.ResponsePing:
        build = self._place[0].variants.base_build if self._place else RETAIL_BUILD
        return api.ResponsePing(
            game_version=f"{_VERSIONS[build]}.{build}",
            data_version="holdfast-sandbox",
            data_build=build,
            base_build=build,
        )

    async def on_available_maps(self, request: Any) -> api.ResponseAvailableMaps:
        return api.ResponseAvailableMaps(local_map_paths=[f"{n}.SC2Map" for n in maps.available()])

    async def on_create_game(self, request: api.RequestCreateGame) -> api.ResponseCreateGame:
        if self.status == api.in_game:
            raise BadRequest("Already in a game")
        self.close()
        response = self._lobby.create(request)
        self.status = api.launched if response.HasField("error") else api.init_game
        return response

    async def on_join_game(self, request: api.RequestJoinGame) -> api.ResponseJoinGame:
        errors = api.ResponseJoinGame
        if self.status == api.in_game:
            raise BadRequest("Already in a game")
        if not request.race:
            details = "Give a race: the sandbox has no observers"
            return errors(error=errors.MissingParticipation, error_details=details)
        if request.options.HasField("feature_layer") or request.options.HasField("render"):
            details = "The sandbox has only the raw interface"
            return errors(error=errors.FeatureUnsupported, error_details=details)
        self.close()
        self._place = await self._lobby.find_seat(self._key)
        if self._place is None:
            return errors(error=errors.GameFull, error_details="No game has a free seat")
        match, seat = self._place
        match.join(seat, request)
        await match.started.wait()
        self.status = api.in_game
        return api.ResponseJoinGame(player_id=seat.owner)

    async def on_leave_game(self, request: Any) -> api.ResponseLeaveGame:
        self.close()
        self.status = api.launched
        return api.ResponseLeaveGame()

    async def on_quit(self, request: Any) -> api.ResponseQuit:
        self.close()
        self.status = api.quit
        return api.ResponseQuit()

    async def on_data(self, request: Any) -> Pieces:
        game = self._seated()[2].game
        return [game_data(game.rules, game.variants.lists_patched_weapons)]

    async def on_game_info(self, request: Any) -> Pieces:
        return [self._seated()[2].game_info()]

    async def on_observation(self, request: api.RequestObservation) -> Pieces:
        """A client is in the game until it has been sent the result."""
        match, _, view = self._seated()
        await match.keep_time(request.game_loop)
        if match.is_over:
            self.status = api.ended
        return view.observation()

    async def on_step(self, request: api.RequestStep) -> api.ResponseStep:
        match, seat, view = self._seated(may_have_ended=False)
        await match.step(seat, request.count or 1)
        return api.ResponseStep(simulation_loop=view.game.loop)

    async def on_action(self, request: api.RequestAction) -> api.ResponseAction:
        match, _, view = self._seated(may_have_ended=False)
        await match.keep_time(0)
        return api.ResponseAction(result=[requests.act(view, action) for action in request.actions])

    async def on_query(self, request: Any) -> Any:
        return requests.answer(self._seated()[2], request)

    async def on_debug(self, request: api.RequestDebug) -> api.ResponseDebug:
        view = self._seated(may_have_ended=False)[2]
        for command in request.debug:
            requests.cheat(view, command)
        return api.ResponseDebug()

    async def on_save_replay(self, request: Any) -> api.ResponseSaveReplay:
        """Only the real game can write a replay. This is a note of the game, in JSON."""
        match = self._seated()[0]
        note = {"format": "holdfast-sandbox-note", "version": 1, "map": match.map.name}
        note |= {"seed": match.seed, "variants": asdict(match.variants), **asdict(match.summary())}
        return api.ResponseSaveReplay(data=json.dumps(note).encode())
