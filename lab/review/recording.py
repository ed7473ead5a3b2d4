"""Reads the bot's recording into a timeline, as far as its last whole entry."""

import json
import math
import zlib
from collections.abc import Iterator
from typing import Any

import numpy as np
from sc2.data import Race
from sc2.ids.upgrade_id import UpgradeId

from bot.errors import InputError
from bot.recording import ENTRY, MAGIC, SCORE, SIGHTING, VERSION, Entry
from bot.rules.catalogue import standard
from bot.rules.clock import clock
from bot.rules.facts import Role, UnitType
from bot.rules.tech import SUPPLY_LIMIT
from lab.review.timeline import (
    SAMPLE,
    Forecast,
    Life,
    Playback,
    Player,
    Point,
    Remark,
    Timeline,
    census,
    cost,
    unit_number,
)

LARGEST_UNPACKED = 256 << 20
_CHUNK = 4096  # damage costs the entries of one such piece, and all after it
_OPPOSITE = {"victory": "defeat", "defeat": "victory", "tie": "tie"}
_OWN_NAME = "Holdfast"


def read_recording(content: bytes) -> Timeline:
    line, _, packed = content.partition(b"\n")
    if packed and line != b"%s%d" % (MAGIC, VERSION):
        version = line.removeprefix(MAGIC)[:10].decode(errors="replace")
        raise InputError(f"a recording of version {version}; this Holdfast reads version {VERSION}")
    reader = _Reader()
    for kind, loop, body in _entries(_unpacked(packed)):
        reader.read(kind, loop, body)
    if not reader.scores:
        raise InputError("the recording is cut off before the game's first step")
    return reader.timeline()


def _unpacked(packed: bytes) -> bytes:
    stream, unpacked = zlib.decompressobj(), bytearray()
    for offset in range(0, len(packed), _CHUNK):
        try:
            unpacked += stream.decompress(packed[offset : offset + _CHUNK])
        except zlib.error:
            break
        if len(unpacked) > LARGEST_UNPACKED:
            raise InputError(f"the recording unpacks to more than {LARGEST_UNPACKED >> 20} MB")
    return bytes(unpacked)


def _entries(content: bytes) -> Iterator[tuple[int, int, bytes]]:
    offset = 0
    while offset + ENTRY.size <= len(content):
        kind, loop, length = ENTRY.unpack_from(content, offset)
        offset += ENTRY.size + length
        if offset <= len(content):
            yield kind, loop, content[offset - length : offset]


class _Reader:
    def __init__(self) -> None:
        self.scores: list[tuple[float, ...]] = []
        self._head: dict[str, Any] = {}
        self._ending: dict[str, Any] = {}
        self._ground = b""
        self._loop = 0
        self._types: dict[int, UnitType] = dict(standard().units)
        self._lives: dict[str, dict[int, Life]] = {"own": {}, "enemy": {}}
        self._upgrades: list[tuple[int, str]] = []
        self._decisions: list[dict[str, Any]] = []
        self._chat: list[tuple[int, int, str]] = []
        self._frames: dict[int, bytes] = {}

    def read(self, kind: int, loop: int, body: bytes) -> None:
        self._loop = loop
        if kind == Entry.HEAD:
            self._head = json.loads(body)
            named = {unit.name: unit for unit in self._types.values()}
            for key, name in self._head["names"].items():
                self._types[int(key)] = named.get(name) or UnitType(int(key), name)
        elif kind == Entry.GROUND:
            self._ground = body
        elif kind == Entry.EVENTS:
            self._events(loop, json.loads(body))
        elif kind == Entry.FRAME:
            supply, cap, workers, income, bank = SCORE.unpack_from(body)
            self.scores.append((loop, supply, cap, workers, income, math.nan, bank))
            if len(body) > SCORE.size:
                self._frames[loop] = body[SCORE.size :]
        elif kind == Entry.END:
            self._ending = json.loads(body)

    def _events(self, loop: int, events: dict[str, Any]) -> None:
        self._bury(loop, events.get("dead", []))
        # In real time the first step comes late, but its units were there from the start.
        since = loop if self._lives["own"] else 0
        for side, lives in self._lives.items():
            for tag, type_id, finished, hallucination, x, y in events.get(side, ()):
                if hallucination or type_id not in self._types:
                    lives.pop(tag, None)
                else:
                    _notice(lives, tag, since, self._types[type_id], finished, (x, y))
        upgrades = (standard().upgrade(UpgradeId[name]) for name in events.get("upgrades", ()))
        self._upgrades += [(loop, upgrade.name) for upgrade in upgrades]
        self._decisions += events.get("decisions", ())
        self._chat += [(loop, player, text) for player, text in events.get("chat", ())]

    def _bury(self, loop: int, dead: list[list[Any]]) -> None:
        """Our unlisted dead were inside something that died with them; theirs had morphed."""
        carrier = next((tuple(place) for _, *place in dead if place), None)
        for tag, *place in dead:
            if life := self._lives["own"].get(tag):
                life.ended, life.killed_at = loop, tuple(place) or carrier or life.places[0][1]
            elif life := self._lives["enemy"].get(tag):
                life.ended, life.killed_at = loop, tuple(place) or None

    def timeline(self) -> Timeline:
        head, about = self._head, self._head["about"]
        us = self._ourselves()
        them = self._opponent(us)
        names = {us.id: us.name, them.id: them.name}
        strategies = [each["choice"] for each in self._decisions if each["kind"] == "strategy"]
        return Timeline(
            engine=str(about.get("engine") or "unknown"),
            map=str(head["map"] or about.get("map")),
            game_loops=self._loop,
            players=(us, them) if us.id < them.id else (them, us),
            bounds=tuple(head["playable"]),
            resources=head["resources"],
            chat=[Remark(loop, names.get(who, "Observer"), text) for loop, who, text in self._chat],
            caveats=self._caveats(),
            recorded_by=us.id,
            seed=about.get("seed"),
            strategy=str(strategies[0]) if strategies else "",
            decisions=[_remark(each) for each in self._decisions],
            forecasts=[_forecast(each) for each in self._decisions if each["kind"] == "fight"],
            playback=self._playback(),
            ground=np.frombuffer(self._ground, np.uint8).reshape(head["shape"]),
        )

    def _ourselves(self) -> Player:
        lives, samples = list(self._lives["own"].values()), np.array(self.scores, SAMPLE)
        samples["army_value"] = census(lives, samples["loop"], _army_value)
        result = self._ending.get("result")
        return Player(
            id=2 if self._head["player"] == 2 else 1,
            name=_OWN_NAME,
            race=_race(lives, "Terran"),
            result=result if result in _OPPOSITE else "unknown",
            samples=samples,
            lives=lives,
            upgrades=self._upgrades,
            start=tuple(self._head["start"]),
        )

    def _opponent(self, us: Player) -> Player:
        lives, samples = list(self._lives["enemy"].values()), us.samples.copy()
        loops = samples["loop"]
        samples["supply"] = census(lives, loops, _supply).clip(max=SUPPLY_LIMIT)
        samples["workers"] = census(lives, loops, lambda kind: kind.role == Role.WORKER)
        samples["army_value"] = census(lives, loops, _army_value)
        samples["supply_cap"] = samples["income"] = samples["bank"] = math.nan
        starts = [(x, y) for x, y in self._head["enemy_starts"]]
        halls = [life.places[0][1] for life in lives if life.kind.role == Role.TOWN_HALL]
        held = [at for at in starts if len(starts) == 1 or at in halls]
        return Player(
            id=3 - us.id,
            name=str(self._head["about"].get("opponent") or "Opponent"),
            race=_race(lives, self._head["enemy_race"]),
            result=_OPPOSITE.get(us.result, "unknown"),
            samples=samples,
            lives=lives,
            upgrades=[],
            start=next(iter(held), None),
            fogged=True,
        )

    def _playback(self) -> Playback | None:
        if not self._frames:
            return None
        rows = np.frombuffer(b"".join(self._frames.values()), SIGHTING)
        counts = [len(frame) // SIGHTING.itemsize for frame in self._frames.values()]
        return Playback(np.array(list(self._frames)), np.cumsum([0, *counts]), rows, self._types)

    def _caveats(self) -> list[str]:
        scored, shown = self.scores[-1][0], max(self._frames, default=0)
        caveats = []
        if not self._ending:
            caveats.append(f"The recording is cut off at {clock(self._loop)}, before the result.")
        if self._ending.get("full"):
            caveats.append(f"The recording reached its size cap at {clock(scored)}.")
        if clock(shown) != clock(scored):
            caveats.append(f"The playback ends at {clock(shown)}.")
        if errors := [each["loop"] for each in self._decisions if each["kind"] == "error"]:
            caveats.append(f"The bot noted {len(errors)} error(s), from {clock(errors[0])}.")
        return caveats


def _notice(
    lives: dict[int, Life], tag: int, loop: int, kind: UnitType, finished: bool, place: Point
) -> None:
    life = lives.setdefault(tag, Life(unit_number(tag), [(loop, kind)], [(loop, place)], None))
    before = life.forms[-1][1]
    if kind is not before:
        life.forms.append((loop, kind))
        if kind.is_structure and before.flying:
            life.places.append((loop, place))
    if finished and life.done is None:
        life.done = loop


def _army_value(kind: UnitType) -> float:
    return cost(kind) if kind.role == Role.ARMY else 0


def _supply(kind: UnitType) -> float:
    return kind.supply if kind.role in (Role.ARMY, Role.WORKER) else 0


def _race(lives: list[Life], otherwise: str) -> str:
    races = (life.kind.race for life in lives if life.kind.race != Race.NoRace)
    return next((race.name for race in races), otherwise)


def _remark(decision: dict[str, Any]) -> Remark:
    subject = decision["subject"]
    who = f"#{unit_number(subject)}" if isinstance(subject, int) else subject
    text = f"{who}: {decision['choice']}" if who else str(decision["choice"])
    return Remark(int(decision["loop"]), str(decision["kind"]), text, str(decision["reason"]))


def _forecast(decision: dict[str, Any]) -> Forecast:
    details = decision["details"]
    return Forecast(
        decision["loop"],
        (details["x"], details["y"]),
        (details["ours"], details["theirs"]),
        (details["ours_left"], details["theirs_left"]),
    )
