"""A folder that burnysc2 takes for an installed game, whose executable starts the sandbox."""

import argparse
import asyncio
import json
import shlex
from collections.abc import Sequence
from contextlib import AsyncExitStack
from pathlib import Path

from s2clientprotocol import sc2api_pb2 as api
from sc2 import paths

from bot.errors import InputError
from lab.matches import relay
from lab.matches.install import MAP_SUFFIX, STAND_IN_MARKER
from lab.matches.processes import module_command
from lab.matches.rivals import spar
from lab.matches.spec import FORMAT_VERSION
from lab.sandbox import maps
from lab.sandbox.server import serve
from ladder import logs
from ladder.client import Socket, address, connect

_LADDER_BUILD = "Base75689"
_HOST_PATIENCE_SECONDS, _PARTING_PATIENCE_SECONDS = 180, 30


def install(folder: Path, extra_maps: Sequence[str] = ()) -> dict[str, Path]:
    """Returns the map names that `sc2.maps.get` will find, and what is played for each."""
    if paths.PF not in ("Linux", "Darwin"):
        raise InputError("the stand-in needs Linux or macOS; under WSL, set SC2_WSL_DETECT=0")
    if any(folder.glob("*")) and not (folder / STAND_IN_MARKER).exists():
        raise InputError(f"{folder} is not empty, and is not an earlier stand-in")
    played = {**maps.available(), **dict(_named(typed) for typed in extra_maps)}
    executable = folder / "Versions" / _LADDER_BUILD / paths.BINPATH[paths.PF]
    executable.parent.mkdir(parents=True, exist_ok=True)
    (folder / STAND_IN_MARKER).write_text(json.dumps({"version": FORMAT_VERSION}))
    command = shlex.join(module_command(__name__, folder.absolute()))
    executable.write_text(f'#!/bin/sh\nexec {command} "$@"\n')
    executable.chmod(0o755)
    (folder / "Maps").mkdir(exist_ok=True)
    for name, source in played.items():
        (folder / "Maps" / (name + MAP_SUFFIX)).write_text(str(source.absolute()))
    return played


def _named(typed: str) -> tuple[str, Path]:
    """A map file, NAME=MAP, or just a name that a script asks for, played on the default map."""
    name, _, source = typed.partition("=")
    if source:
        return Path(name).name, maps.find(source)
    if Path(name).suffix.lower() in (".xz", ".toml"):
        return Path(name).stem, maps.find(name)
    name = Path(name).name.removesuffix(MAP_SUFFIX)
    return name, maps.available().get(name) or maps.find(maps.DEFAULT)


def main() -> None:
    parser = argparse.ArgumentParser(allow_abbrev=False)
    parser.add_argument("folder", type=Path)
    parser.add_argument("-listen", default="127.0.0.1")
    parser.add_argument("-port", type=int, required=True)
    given, _ = parser.parse_known_args()
    # burnysc2 discards the game's standard error.
    with logs.to_file(given.folder / "stand-in.log"):
        asyncio.run(_Game(given.folder, given.listen).run(given.port))


class _Game:
    """Two bots start a process each. As in the real game, the guest's finds the host's through
    the ports in their join requests; both bots then play in the host's sandbox."""

    def __init__(self, folder: Path, host: str) -> None:
        self._folder, self._host = folder, host
        self._quit = asyncio.Event()
        self._doors = AsyncExitStack()
        self._open_ports: set[int] = set()

    async def run(self, port: int) -> None:
        async with (
            serve(computer=spar) as self._sandbox,
            relay.listen(self._host, port, self._serve_own_bot),
            self._doors,
        ):
            await self._quit.wait()

    async def _serve_own_bot(self, caller: relay.Caller) -> None:
        async with AsyncExitStack() as stack:
            engine = await stack.enter_async_context(connect(self._sandbox.url))
            awaits_guest = created = False
            while not self._quit.is_set():
                request = await relay.next_request(caller)
                meeting = request.join_game.server_ports.game_port
                if request.HasField("create_game"):
                    self._translate_map(request.create_game.local_map)
                    slots = request.create_game.player_setup
                    created, awaits_guest = True, all(slot.type != api.Computer for slot in slots)
                elif meeting and not created:
                    host = connect(address(self._host, meeting), _HOST_PATIENCE_SECONDS)
                    engine = await stack.enter_async_context(host)
                elif request.HasField("quit") and created:
                    self._own_up()
                opening = self._admit_guest(meeting if awaits_guest else 0)
                answer, _ = await asyncio.gather(self._ask(engine, request), opening)
                await caller.send_bytes(answer)
                if request.HasField("quit"):
                    self._quit.set()

    def _own_up(self) -> None:
        refused = ", ".join(self._sandbox.summary().unsupported) or "none"
        print(f"Played in Holdfast's sandbox. Abilities that it refused: {refused}", flush=True)

    async def _admit_guest(self, port: int) -> None:
        if port and port not in self._open_ports:
            self._open_ports.add(port)
            await self._doors.enter_async_context(relay.listen(self._host, port, self._serve_guest))

    async def _serve_guest(self, caller: relay.Caller) -> None:
        async with connect(self._sandbox.url) as engine:
            while True:
                await caller.send_bytes(await self._ask(engine, await relay.next_request(caller)))

    async def _ask(self, engine: Socket, request: api.Request) -> bytes:
        answer = await relay.ask(engine, request)
        if request.HasField("quit"):
            # burnysc2 then kills both games, so the other bot must have its result first.
            await self._sandbox.see_off(_PARTING_PATIENCE_SECONDS)
        return answer

    def _translate_map(self, wanted: api.LocalMap) -> None:
        pointer = self._folder / "Maps" / Path(wanted.map_path).name
        if pointer.is_file():
            wanted.map_path = pointer.read_text()
