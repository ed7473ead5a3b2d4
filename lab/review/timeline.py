"""The one model of a game. Replays and recordings are read into it, and every analysis reads it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from bot.rules.facts import Role, UnitType

Point = tuple[float, float]

# Income is per real minute; it, army value and bank are minerals plus gas. NaN means unknown.
SAMPLE = np.dtype(
    [("loop", np.int32)]
    + [
        (name, np.float32)
        for name in ("supply", "supply_cap", "workers", "income", "army_value", "bank")
    ]
)
NEAR_ENOUGH = 22  # loops; the recording of a game with a time limit ends a step before it
_WORTHLESS = (Role.UNKNOWN, Role.SUMMON, Role.DECOY)


@dataclass(eq=False)
class Life:
    """One unit or structure, from its first appearance to its end.

    A reader fills it in, and must not ask for `kind` or `value` until it has finished.
    """

    number: int  # no two units that are alive at one time have the same
    forms: list[tuple[int, UnitType]]  # each from the loop at which the change was complete
    places: list[tuple[int, Point]]  # where it appeared, and where a structure later landed
    done: int | None  # later than `appeared` for what is built or warped in before our eyes
    ended: int | None = None
    killed_at: Point | None = None  # None for a cancellation, or a drone that became a structure

    @property
    def appeared(self) -> int:
        return self.forms[0][0]

    @cached_property
    def kind(self) -> UnitType:
        """The dearest thing that it has been, so a lifted Orbital is an Orbital Command."""
        grown = (form for _, form in self.forms if form.build_loops)
        return max(grown, key=cost, default=self.forms[0][1])

    @cached_property
    def value(self) -> int:
        return 0 if self.kind.role in _WORTHLESS else cost(self.kind)

    def stays(self, game_end: int) -> list[tuple[int, int, UnitType]]:
        """(from, until, form) for each form that it had once it was finished."""
        if self.done is None:
            return []
        ends = [loop for loop, _ in self.forms[1:]]
        ends.append(game_end if self.ended is None else self.ended)
        return [
            (max(start, self.done), end, form)
            for (start, form), end in zip(self.forms, ends, strict=True)
            if end >= self.done
        ]


@dataclass(frozen=True, eq=False)
class Player:
    id: int
    name: str
    race: str
    result: str  # victory, defeat, tie or unknown
    samples: np.ndarray
    lives: list[Life]
    upgrades: list[tuple[int, str]]  # (finished, the catalogue's name)
    start: Point | None
    fogged: bool = False  # known only as far as the other side saw it

    def sample(self, loop: float) -> np.void:
        """The last sample taken by `loop`."""
        return self.sampled(np.array([loop]))[0]

    def sampled(self, loops: np.ndarray) -> np.ndarray:
        return self.samples[np.maximum(self.samples["loop"].searchsorted(loops, "right") - 1, 0)]


@dataclass(frozen=True)
class Remark:
    """A chat line, or one of the bot's decisions."""

    loop: int
    topic: str  # for chat, who spoke
    text: str
    reason: str = ""


@dataclass(frozen=True)
class Forecast:
    """What the bot's estimate said of a fight: army values, ours first."""

    loop: int
    place: Point
    before: tuple[float, float]
    left: tuple[float, float]

    @property
    def wins(self) -> bool:
        return self.left[0] > self.left[1]


@dataclass(frozen=True, eq=False)
class Playback:
    """Every unit in sight, frame by frame: frame i is rows[starts[i]:starts[i + 1]]."""

    loops: np.ndarray
    starts: np.ndarray
    rows: np.ndarray  # of bot.recording.SIGHTING
    types: dict[int, UnitType]


@dataclass(frozen=True, eq=False)
class Timeline:
    engine: str
    map: str
    game_loops: int
    players: tuple[Player, Player]
    bounds: tuple[float, float, float, float]  # x0, y0, x1, y1
    resources: list[Point]
    patch: tuple[int, ...] = ()  # empty where today's balance applies
    chat: list[Remark] = field(default_factory=list)
    caveats: list[str] = field(default_factory=list)
    # Only a recording has the rest.
    recorded_by: int | None = None
    seed: int | None = None
    strategy: str = ""
    decisions: list[Remark] = field(default_factory=list)
    forecasts: list[Forecast] = field(default_factory=list)
    playback: Playback | None = None
    ground: np.ndarray | None = None  # [y, x]: 0 where no unit can walk, else the height

    def rival(self, player: Player) -> Player:
        return self.players[player is self.players[0]]


def unit_number(tag: int) -> int:
    """The middle bits of an API tag, which a replay calls the unit's index."""
    return tag >> 18 & 0x3FFF


def cost(kind: UnitType) -> int:
    return kind.minerals + kind.gas


def tally(spans: Iterable[tuple[float, float, float]], loops: np.ndarray) -> np.ndarray:
    """At each of the ascending `loops`, the sum over the (from, until, amount) that cover it."""
    start, end, amount = np.array(list(spans), float).reshape(-1, 3).T
    changes = np.zeros(len(loops) + 1)
    np.add.at(changes, loops.searchsorted(start), amount)
    np.add.at(changes, loops.searchsorted(end), -amount)
    return changes.cumsum()[:-1]


def census(
    lives: Iterable[Life], loops: np.ndarray, measure: Callable[[UnitType], float]
) -> np.ndarray:
    """At each loop, the sum of `measure` over everything that is finished and alive."""
    beyond = int(loops[-1]) + 1
    stays = (stay for life in lives for stay in life.stays(beyond))
    return tally(((start, end, measure(form)) for start, end, form in stays), loops)


def losses(player: Player, loops: np.ndarray) -> np.ndarray:
    """The value lost by each loop."""
    killed = (life for life in player.lives if life.killed_at)
    return tally(((life.ended or 0, np.inf, life.value) for life in killed), loops)
