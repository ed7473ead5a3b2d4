"""Takes the first frame of a map from the installed game."""

from pathlib import Path

from s2clientprotocol import sc2api_pb2 as api
from sc2.client import Client
from sc2.data import Race
from sc2.player import Computer
from sc2.protocol import ProtocolError

from lab.matches import starcraft
from lab.matches.host import Rival, Setup, create_game
from lab.sandbox.maps.capture import Capture
from ladder.errors import RunError

_ALL_DATA = api.RequestData(
    ability_id=True, unit_type_id=True, upgrade_id=True, buff_id=True, effect_id=True
)


async def first_frame(map_file: Path) -> Capture:
    rival = Rival("built-in", slot=Computer(Race.Zerg))
    try:
        async with starcraft.starcraft(rival, None) as venue:
            await create_game(venue.socket, Setup(starcraft.map_path(map_file)), rival)
            client = Client(venue.socket)
            await client.join_game(race=Race.Terran)
            return Capture(
                (await client._execute(data=_ALL_DATA)).data,
                (await client._execute(game_info=api.RequestGameInfo())).game_info,
                (await client.observation()).observation,
            )
    except (ProtocolError, ConnectionError) as error:
        raise RunError(f"StarCraft II could not open {map_file.name}: {error}") from error
