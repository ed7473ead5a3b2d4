"""Captures: the first frame of a real game, in the python-sc2 ecosystem's usual format.

The file is an lzma pickle of [Response(data), Response(game_info), ResponseObservation].
"""

import io
import lzma
import pickle
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from s2clientprotocol import common_pb2, raw_pb2
from s2clientprotocol import sc2api_pb2 as api
from sc2.data import race_townhalls

from bot.errors import InputError
from bot.files import write_atomically
from lab.sandbox.maps.model import (
    LARGEST_SIDE,
    GameMap,
    Heights,
    Kind,
    Mask,
    Neutral,
    full_contents,
)

LARGEST_BYTES = 16 * 2**20  # unpacked; real captures hold about half a megabyte
MOST_UNITS = 5000
_DECODER_MEMORY = 128 * 2**20
_STEEPEST_WALK = 7  # height bytes between neighbouring cells; a cliff is 16
_AXES = ((0, 1), (1, 0), (1, 1), (1, -1))
_TOWN_HALLS = {hall.value for halls in race_townhalls.values() for hall in halls}


@dataclass(frozen=True)
class Capture:
    data: api.ResponseData
    game_info: api.ResponseGameInfo
    observation: api.ResponseObservation


class _Message:
    """Stands in for a protobuf class while unpickling, so that the file never touches real ones."""

    serialized = b""

    def __setstate__(self, state: dict[str, bytes]) -> None:
        self.serialized = state["serialized"]


class _AllowList(pickle._Unpickler):
    """The Python unpickler: the C one lets a five-byte file size its memo table at will."""

    dispatch = {  # noqa: RUF012
        code: load
        for code, load in pickle._Unpickler.dispatch.items()
        if code != pickle.BYTEARRAY8[0]  # allocates before it reads
    }

    def find_class(self, module: str, name: str) -> Any:
        if module == api.__name__ and name in ("Response", "ResponseObservation"):
            return type(name, (_Message,), {})
        raise InputError(f"it names {f'{module}.{name}'[:80]!r}, which no capture holds")


def read(path: Path) -> Capture:
    try:
        data, game_info, observation = _AllowList(io.BytesIO(_unpack(path))).load()
        return Capture(
            api.Response.FromString(data.serialized).data,
            api.Response.FromString(game_info.serialized).game_info,
            api.ResponseObservation.FromString(observation.serialized),
        )
    except InputError as error:
        raise InputError(f"{path} is not a usable capture: {error}") from None
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}") from None
    except Exception:  # a damaged pickle can raise nearly anything
        raise InputError(
            f"{path} is not a usable capture: it does not hold game data, game info and a frame"
        ) from None


def write(capture: Capture, path: Path) -> None:
    parts = [
        api.Response(data=capture.data),
        api.Response(game_info=capture.game_info),
        capture.observation,
    ]
    write_atomically(path, lzma.compress(pickle.dumps(parts)))


def load(path: Path) -> GameMap:
    capture = read(path)
    try:
        return _to_map(capture, path.stem)
    except InputError as error:
        raise InputError(f"{path} is not a usable capture: {error}") from None


def _unpack(path: Path) -> bytes:
    decoder = lzma.LZMADecompressor(memlimit=_DECODER_MEMORY)
    with path.open("rb") as file:
        packed = file.read(LARGEST_BYTES)
    try:
        unpacked = decoder.decompress(packed, LARGEST_BYTES)
    except lzma.LZMAError:
        raise InputError("it is damaged, or not an xz file") from None
    if len(unpacked) == LARGEST_BYTES:
        raise InputError(f"it unpacks to more than {LARGEST_BYTES // 2**20} MB")
    if not decoder.eof:
        raise InputError("it is cut short")
    return unpacked


def _to_map(capture: Capture, fallback_name: str) -> GameMap:
    start = capture.game_info.start_raw
    shape = (start.map_size.y, start.map_size.x)
    if not all(0 < side <= LARGEST_SIDE for side in shape):
        raise InputError(f"its map is {shape[1]} by {shape[0]}; sides are 1 to {LARGEST_SIDE}")
    units = capture.observation.observation.raw_data.units
    if len(units) > MOST_UNITS:
        raise InputError(f"it has {len(units)} units; the limit is {MOST_UNITS}")
    halls = [u.pos for u in units if u.alliance == raw_pb2.Self and u.unit_type in _TOWN_HALLS]
    if not halls:
        raise InputError("its player has no town hall")
    starts = tuple((spawn.x, spawn.y) for spawn in [halls[0], *start.start_locations])
    neutrals = tuple(_neutral(unit) for unit in units if unit.alliance == raw_pb2.Neutral)
    low, high = start.playable_area.p0, start.playable_area.p1
    places = [*starts, *((n.x, n.y) for n in neutrals), (low.x, low.y), (high.x - 1, high.y - 1)]
    if not all(0 <= x < shape[1] and 0 <= y < shape[0] for x, y in places):
        raise InputError("a spawn, a unit or the playable area lies outside its map")
    if not all(0 <= unit.radius <= LARGEST_SIDE for unit in neutrals):
        raise InputError("a unit has an impossible radius")
    buildable = _image(start.placement_grid, shape, 1, "placement") > 0
    height = _image(start.terrain_height, shape, 8, "height")
    # The placement grid ignores units, so it restores the ground under all that stand on flat land.
    pathable = buildable | (_image(start.pathing_grid, shape, 1, "pathing") > 0)
    return GameMap(
        name=capture.game_info.map_name or fallback_name,
        pathable=pathable | _ground_under(neutrals, pathable, height),
        buildable=buildable,
        height=height,
        playable=(low.x, low.y, high.x, high.y),
        starts=starts,
        neutrals=neutrals,
    )


def _image(
    image: common_pb2.ImageData, shape: tuple[int, int], bits: int, what: str
) -> NDArray[np.uint8]:
    if len(image.data) * 8 != shape[0] * shape[1] * bits:
        raise InputError(f"its {what} grid does not match the map's size")
    values = np.frombuffer(image.data, np.uint8)
    return (np.unpackbits(values) if bits == 1 else values).reshape(shape)


def _neutral(unit: raw_pb2.Unit) -> Neutral:
    """A fogged resource shows no contents, so it gets those of its type."""
    bare = Neutral(unit.unit_type, unit.pos.x, unit.pos.y, unit.radius)
    seen = unit.mineral_contents or unit.vespene_contents
    return replace(bare, contents=seen or full_contents(bare))


def _ground_under(neutrals: tuple[Neutral, ...], pathable: Mask, height: Heights) -> Mask:
    """Rocks on a ramp hide it in both grids, and overhang the cliffs beside it.

    A hidden cell is taken as ground if a straight walk through it, with no cliff on the way,
    reaches known ground at both ends.
    """
    hidden = np.zeros_like(pathable)
    for unit in neutrals:
        if unit.kind in (Kind.ROCKS, Kind.MINERALS):
            hidden[unit.footprint(pathable.shape)] = True
    hidden &= ~pathable

    def reaches_ground(y: int, x: int, dy: int, dx: int) -> bool:
        while hidden[y, x]:
            if not (0 <= y + dy < hidden.shape[0] and 0 <= x + dx < hidden.shape[1]):
                return False
            if abs(int(height[y + dy, x + dx]) - int(height[y, x])) > _STEEPEST_WALK:
                return False
            y, x = y + dy, x + dx
        return bool(pathable[y, x])

    ground = np.zeros_like(pathable)
    for y, x in np.argwhere(hidden).tolist():
        ground[y, x] = any(
            reaches_ground(y, x, dy, dx) and reaches_ground(y, x, -dy, -dx) for dy, dx in _AXES
        )
    return ground
