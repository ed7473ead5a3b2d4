"""What one player is shown: observations and game info."""

from collections.abc import Sequence

import numpy as np
from s2clientprotocol import common_pb2 as common
from s2clientprotocol import raw_pb2 as raw
from s2clientprotocol import sc2api_pb2 as api

from lab.sandbox.core.state import NEUTRAL, SIDE
from lab.sandbox.core.vision import watches
from lab.sandbox.engine.simulation import Simulation
from lab.sandbox.engine.terrain import square
from lab.sandbox.protocol import units, wire
from lab.sandbox.protocol.scoreboard import Scoreboard

Pieces = list[bytes | memoryview]

_OBSERVATION = api.ResponseObservation.OBSERVATION_FIELD_NUMBER
_RAW_DATA = api.Observation.RAW_DATA_FIELD_NUMBER
_MAP_STATE = raw.ObservationRaw.MAP_STATE_FIELD_NUMBER
_DATA = common.ImageData.DATA_FIELD_NUMBER


def _image(grid: np.ndarray) -> common.ImageData:
    bits = 1 if grid.dtype == bool else 8
    size = common.Size2DI(x=grid.shape[1], y=grid.shape[0])
    pixels = np.packbits(grid) if bits == 1 else grid
    return common.ImageData(bits_per_pixel=bits, size=size, data=pixels.tobytes())


class View:
    def __init__(
        self,
        simulation: Simulation,
        owner: int,
        options: api.InterfaceOptions,
        players: Sequence[api.PlayerInfo],
        map_path: str,
    ) -> None:
        self.simulation, self.game, self.owner = simulation, simulation.game, owner
        game_map, player = self.game.map, self.game.players[owner]
        player.shows_cloaked, player.shows_shadows = (
            options.show_cloaked,
            options.show_burrowed_shadows,
        )
        player.shows_placeholders = options.show_placeholders
        self.camera = self.game.sides[owner].start or (0.0, 0.0)
        self._scoreboard = Scoreboard(simulation, owner) if options.score else None
        self._buffer = np.empty(units.BUFFER_BYTES, np.uint8)
        self._visibility = np.empty(game_map.height.size, np.uint8)
        self._creep = np.empty_like(self._visibility)
        size = _image(game_map.height).size
        self._image_heads = [
            common.ImageData(bits_per_pixel=bits, size=size).SerializeToString() for bits in (8, 1)
        ]
        self._info = self._fixed_info(options, players, map_path)
        self._info_bytes, self._info_version = b"", (-1, -1)
        self._walkable = game_map.pathable

    def _fixed_info(
        self, options: api.InterfaceOptions, players: Sequence[api.PlayerInfo], map_path: str
    ) -> api.ResponseGameInfo:
        game_map, side = self.game.map, self.game.sides[self.owner]
        left, bottom, right, top = game_map.playable
        info = api.ResponseGameInfo(
            map_name=game_map.name,
            local_map_path=map_path,
            player_info=players,
            options=options,
            start_raw=raw.StartRaw(
                map_size=_image(game_map.height).size,
                terrain_height=_image(game_map.height),
                placement_grid=_image(game_map.buildable),
                playable_area=common.RectangleI(
                    p0=common.PointI(x=left, y=bottom), p1=common.PointI(x=right, y=top)
                ),
                start_locations=[
                    common.Point2D(x=x, y=y) for x, y in game_map.starts if (x, y) != side.start
                ],
            ),
        )
        info.player_info[self.owner - 1].race_actual = side.race.value
        return info

    def game_info(self) -> bytes:
        self.walkable()
        return self._info_bytes

    def walkable(self) -> np.ndarray:
        """The pathing grid, which holds only the footprints that this player has seen."""
        game = self.game
        version = (game.core.walls_version, game.players[self.owner].memory_version)
        if version != self._info_version:
            grid = game.terrain.pathable.copy()
            grid[np.concatenate([np.empty(0, int), *self._known_footprints()])] = False
            height, width = game.map.height.shape
            self._walkable = grid.reshape(SIDE, SIDE)[:height, :width]
            self._info.start_raw.pathing_grid.CopyFrom(_image(self._walkable))
            self._info_bytes, self._info_version = self._info.SerializeToString(), version
        return self._walkable

    def _known_footprints(self) -> list[np.ndarray]:
        game, table, found = self.game, self.game.table, []
        own = table["alive"] & (table["owner"] == self.owner)
        for slot in np.flatnonzero(own | table["memory"]["known"][:, self.owner]).tolist():
            unit = game.units[slot]
            seen = unit if unit.owner == self.owner else unit.memory[self.owner]
            kind = game.kind(seen)
            if kind.walkable:
                continue
            if unit.owner == NEUTRAL:
                cells = game.neutral_cells[slot]
                found.append(cells if seen.witnessed else cells[~game.terrain.buildable[cells]])
            elif kind.half_width:
                found.append(square(seen.x, seen.y, kind.half_width, True))
        return found

    def observation(self) -> Pieces:
        game, owner = self.game, self.owner
        response = api.ResponseObservation()
        self._add_news(response)
        self._add_player(response.observation)
        self._add_effects(response.observation.raw_data)
        length = units.write_units(game.memory, owner, self._buffer)
        units.write_fog(game.memory, owner, game.map.height.shape[1], self._visibility, self._creep)
        visibility = wire.nested(_DATA, self._visibility.data)
        creep = wire.nested(_DATA, np.packbits(self._creep).data)
        map_state = [
            *wire.nested(raw.MapState.VISIBILITY_FIELD_NUMBER, self._image_heads[0], *visibility),
            *wire.nested(raw.MapState.CREEP_FIELD_NUMBER, self._image_heads[1], *creep),
        ]
        raw_data = wire.nested(
            _RAW_DATA, self._buffer[:length].data, *wire.nested(_MAP_STATE, *map_state)
        )
        return [*wire.nested(_OBSERVATION, *raw_data), response.SerializeToString()]

    def _add_news(self, response: api.ResponseObservation) -> None:
        side = self.game.sides[self.owner]
        for tag, ability, result in side.errors:
            response.action_errors.add(unit_tag=tag, ability_id=ability, result=result)
        for speaker, message in side.chat:
            response.chat.add(player_id=speaker, message=message)
        for loop, action in side.actions:
            response.actions.append(action)
            response.actions[-1].game_loop = loop
        for owner, outcome in self.simulation.results.items():
            response.player_result.add(player_id=owner, result=outcome.value)
        response.observation.alerts.extend(side.alerts)
        if side.deaths:
            response.observation.raw_data.event.dead_units.extend(side.deaths)
        for news in (side.errors, side.chat, side.actions, side.alerts, side.deaths):
            news.clear()

    def _add_player(self, observation: api.Observation) -> None:
        game, shown = self.game, observation.player_common
        player = game.counted(self.owner)
        observation.game_loop = game.loop
        shown.player_id, shown.minerals, shown.vespene = (
            self.owner,
            int(player.minerals),
            int(player.gas),
        )
        shown.food_cap, shown.food_used = int(player.supply_cap), int(player.supply_used)
        shown.food_army, shown.food_workers = int(player.supply_army), int(player.supply_workers)
        shown.idle_worker_count, shown.army_count = player.idle_workers, player.army
        shown.warp_gate_count = player.warp_gates
        if player.larvae:
            shown.larva_count = player.larvae
        if self._scoreboard:
            observation.score.CopyFrom(self._scoreboard.current())
        own = observation.raw_data.player
        own.camera.x, own.camera.y = self.camera
        own.upgrade_ids.extend(sorted(game.sides[self.owner].upgrades))
        for unit, radius in game.power_sources:
            if unit.owner == self.owner:
                own.power_sources.add(pos={"x": unit.x, "y": unit.y}, radius=radius, tag=unit.tag)

    def _add_effects(self, raw_data: raw.ObservationRaw) -> None:
        game = self.game
        for effect in game.effects:
            own = effect.owner == self.owner
            if not (own or watches(game.core, self.owner, effect.x, effect.y)):
                continue
            shared = {
                "owner": effect.owner,
                "radius": effect.radius,
                "alliance": raw.Self if own else raw.Enemy,
            }
            place = {"x": effect.x, "y": effect.y}
            if effect.unit_type:
                raw_data.units.add(
                    unit_type=effect.unit_type, display_type=raw.Visible, pos=place, **shared
                )
            else:
                raw_data.effects.add(effect_id=effect.effect_id, pos=[place], **shared)
