"""Writes what the bot saw and decided, for `holdfast review`.

A recording is one line that names the format, then one zlib stream of entries. The stream is
flushed after each step that wrote to it, so a crash loses no more than the entry in hand.
"""

import json
import struct
import zlib
from collections.abc import Mapping
from enum import IntEnum
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from loguru import logger
from s2clientprotocol import raw_pb2
from sc2.data import Result
from sc2.ids.ability_id import AbilityId
from sc2.ids.unit_typeid import UnitTypeId

from bot.journal import Decision, Journal
from bot.rules.catalogue import standard
from bot.world.units import Units, position, select
from bot.world.world import World

SUFFIX = ".holdfast"
MAGIC = b"holdfast recording "
VERSION = 1
SIZE_CAP = 16 << 20  # an hour with two full armies in sight takes 12 MB
FRAME_LOOPS = 16

ENTRY = struct.Struct("<BII")  # kind, loop, the length of what follows
SCORE = struct.Struct("<5f")  # supply, its cap, workers, income, bank
SIGHTING = np.dtype(
    [("tag", "<u4"), ("type", "<u2"), ("x", "<u2"), ("y", "<u2"), ("health", "u1"), ("flags", "u1")]
)
STEPS_A_CELL = 16  # of a sighting's x and y; its health is a percentage
ENEMY, FOGGED, UNFINISHED = 1, 2, 4  # its flags

_PLAYBACK_SHARE = 0.75  # of the cap; the rest is kept for scores, deaths and decisions
_FASTEST = 1


class Entry(IntEnum):
    HEAD = 0  # JSON
    GROUND = 1  # a byte a cell: 0 where no unit can walk, else the height
    EVENTS = 2  # JSON
    FRAME = 3  # SCORE, then SIGHTING rows
    END = 4  # JSON


class Recorder:
    """`about` is what only the game's starter knows: engine, map, opponent, seed."""

    def __init__(self, path: Path, about: Mapping[str, Any], cap: int = SIZE_CAP) -> None:
        self._path, self._about, self._cap = path, dict(about), cap
        self._file: BinaryIO | None = None
        self._compressor = zlib.compressobj(_FASTEST)
        self._size = self._frame_due = 0
        self._own, self._enemy = _Side(), _Side()
        self._upgrades: frozenset[Any] = frozenset()

    def start(self, world: World) -> None:
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            self._file = self._path.open("wb", buffering=0)
        except OSError as error:
            logger.warning("The game is not being recorded: {}", error)
        self._store(b"%s%d\n" % (MAGIC, VERSION))
        ground = np.maximum(world.terrain.height, 1) * world.terrain.walkable
        head = _entry(Entry.HEAD, world.loop, _json(_head(world, self._about)))
        self._write(head + _entry(Entry.GROUND, world.loop, ground.tobytes()))

    def step(self, world: World, journal: Journal) -> None:
        decisions = journal.drain()
        if self._file and self._size < self._cap:
            self._write(self._entries(world, decisions))

    def finish(self, world: World, result: Result) -> None:
        self._frame_due = 0
        full = self._size >= self._cap
        last = b"" if full else self._entries(world, [])
        ending = {"result": result.name.lower(), "full": full}
        self._write(last + _entry(Entry.END, world.loop, _json(ending)))
        self._close()

    def _entries(self, world: World, decisions: list[Decision]) -> bytes:
        in_sight = select(world.enemy, world.enemy["display"] != raw_pb2.Snapshot)
        events = {
            "dead": self._own.bury(world.dead) + self._enemy.bury(world.dead),
            "own": self._own.changes(world.own),
            "enemy": self._enemy.changes(in_sight),
            "upgrades": sorted(each.name for each in world.upgrades - self._upgrades),
            "decisions": [vars(decision) for decision in decisions],
            "chat": [(line.player_id, line.message) for line in world.observation.chat],
        }
        self._upgrades = world.upgrades
        events = {name: found for name, found in events.items() if found}
        entries = _entry(Entry.EVENTS, world.loop, _json(events)) if events else b""
        if world.loop >= self._frame_due:
            self._frame_due = (world.loop // FRAME_LOOPS + 1) * FRAME_LOOPS
            rows = _sightings(world) if self._size < self._cap * _PLAYBACK_SHARE else b""
            entries += _entry(Entry.FRAME, world.loop, _score(world) + rows)
        return entries

    def _write(self, entries: bytes) -> None:
        if entries:
            packed = self._compressor.compress(entries)
            self._store(packed + self._compressor.flush(zlib.Z_SYNC_FLUSH))

    def _store(self, content: bytes) -> None:
        try:
            self._size += self._file.write(content) if self._file else 0
        except OSError as error:
            logger.warning("The recording ends here: {}", error)
            self._close()

    def _close(self) -> None:
        if self._file:
            self._file.close()
        self._file = None


class _Side:
    """Notices what is new among one side's units. To be unlisted is not to be dead."""

    def __init__(self) -> None:
        self._states: dict[int, tuple[int, bool, bool]] = {}
        self._listed: Units | None = None

    def changes(self, units: Units) -> list[tuple[Any, ...]]:
        """(tag, type, finished, hallucination, x, y) of each unit that is new or has changed."""
        self._listed = units
        finished = (units["build_progress"] >= 1).tolist()
        columns = _settled_types(units).tolist(), finished, units["hallucination"].tolist()
        found = []
        states = zip(units["tag"].tolist(), zip(*columns, strict=True), strict=True)
        for row, (tag, state) in enumerate(states):
            if self._states.get(tag) != state:
                self._states[tag] = state
                found.append((tag, *state, *_place(units, row)))
        return found

    def bury(self, dead: frozenset[int]) -> list[tuple[Any, ...]]:
        """(tag, x, y) of each death, or the tag alone where the unit was not listed last step."""
        found = []
        for tag in sorted(dead):
            if self._states.pop(tag, None) and self._listed is not None:
                rows = np.flatnonzero(self._listed["tag"] == tag)
                found.append((tag, *(_place(self._listed, rows[0]) if len(rows) else ())))
        return found


def _settled_types(units: Units) -> np.ndarray:
    """A tank keeps its old type until its morph has ended, whenever the game flips the id."""
    types = units["type"].copy()
    types[units["order"] == AbilityId.SIEGEMODE_SIEGEMODE.value] = UnitTypeId.SIEGETANK.value
    types[units["order"] == AbilityId.UNSIEGE_UNSIEGE.value] = UnitTypeId.SIEGETANKSIEGED.value
    return types


def _head(world: World, about: dict[str, Any]) -> dict[str, Any]:
    resources = (world.neutrals.minerals, world.neutrals.geysers)
    units = world.catalogue.units
    return {
        "about": about,
        "map": world.terrain.name,
        "player": world.observation.observation.player_common.player_id,
        "enemy_race": world.enemy_race.name,
        "start": world.layout.start,
        "enemy_starts": world.layout.enemy_starts,
        "shape": world.terrain.height.shape,
        "playable": world.terrain.playable,
        "resources": [_place(rows, row) for rows in resources for row in range(len(rows))],
        # Ids differ between versions of the game, and names do not.
        "names": {key: units[key].name for key in units.keys() - standard().units.keys()},
    }


def _score(world: World) -> bytes:
    score = world.observation.observation.score.score_details
    income = score.collection_rate_minerals + score.collection_rate_vespene
    bank = world.minerals + world.gas
    return SCORE.pack(world.supply_used, world.supply_cap, world.supply_workers, income, bank)


def _sightings(world: World) -> bytes:
    sides = []
    for units, flag in (world.own, 0), (select(world.known, world.known["located"]), ENEMY):
        rows = np.empty(len(units), SIGHTING)
        rows["tag"], rows["type"] = units["tag"], units["type"]
        rows["x"], rows["y"] = units["x"] * STEPS_A_CELL, units["y"] * STEPS_A_CELL
        rows["health"] = np.ceil(100 * units["health"] / units["health_max"])
        fogged = (units["seen"] < world.loop) | (units["display"] == raw_pb2.Snapshot)
        rows["flags"] = flag + FOGGED * fogged + UNFINISHED * (units["build_progress"] < 1)
        sides.append(rows.tobytes())
    return b"".join(sides)


def _place(units: np.ndarray, row: int | np.integer) -> tuple[float, float]:
    x, y = position(units, row)
    return round(x, 1), round(y, 1)


def _entry(kind: Entry, loop: int, content: bytes) -> bytes:
    return ENTRY.pack(kind, loop, len(content)) + content


def _json(value: Any) -> bytes:
    return json.dumps(value, separators=(",", ":"), default=_plain).encode()


def _plain(value: Any) -> Any:
    return value.tolist() if isinstance(value, np.generic | np.ndarray) else str(value)
