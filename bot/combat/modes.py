"""Vikings, widow mines, liberators and thors: which mode each should be in."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
from sc2.ids.ability_id import AbilityId as A
from sc2.ids.unit_typeid import UnitTypeId as U

from bot.combat.minds import ATTACK, GUARD, NO_FIGHT, RETREAT
from bot.combat.situation import Situation
from bot.commitment import Commitment, Resolve
from bot.journal import Journal
from bot.orders import Order
from bot.rules.clock import loops
from bot.rules.stats import LIGHT
from bot.world import Point
from bot.world.units import centre, distances, position, select, towards

_MINE_ALARM = 10.0
_AT_POST = 4.0
_VIKING_WATCH = 25.0  # any flyer this near keeps a viking in the air
_LANDING_RANGE = 9.0
_ZONE_CAST, _ZONE_RADIUS = 5.0, 5.0
_THOR_WATCH = 20.0
_WEIGHED_AT_ONCE = 4
_ASK_AGAIN = 24  # loops beyond a morph's length

# A need runs from 0 to 1, and comes with its reason.
Need = tuple[float, str]


@dataclass(frozen=True)
class Mode:
    kind: U
    special: U  # the type that it has in this mode
    names: tuple[str, str]  # out of the mode, and in it
    abilities: tuple[A, A]
    takes: tuple[int, int]  # loops
    resolve: Resolve
    need: Callable[[Situation, int], Need]


class Modes:
    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self._commitments: dict[int, Commitment] = {}
        self._asked: dict[int, int] = {}

    def orders(self, situation: Situation) -> Iterator[Order]:
        world = situation.world
        for tag in self._commitments.keys() - world.row_of.keys() if self._commitments else ():
            del self._commitments[tag]
            self._asked.pop(tag, None)
        for mode in _MODES:
            for row in situation.in_turn(situation.commanded(mode.kind), _WEIGHED_AT_ONCE):
                yield from self._weigh(situation, mode, row)

    def _weigh(self, situation: Situation, mode: Mode, row: int) -> Iterator[Order]:
        world = situation.world
        tag, is_on = int(world.own["tag"][row]), bool(world.own["type"][row] == mode.special.value)
        need, reason = mode.need(situation, row)
        before = self._commitments.get(tag) or Commitment(is_on)
        wanted = self._commitments[tag] = before.after(need, world.loop, mode.resolve)
        if wanted.on != before.on:
            self._journal.note(world.loop, "mode", tag, mode.names[wanted.on], reason)
        if wanted.on != is_on and world.loop >= self._asked.get(tag, 0):
            self._asked[tag] = world.loop + mode.takes[wanted.on] + _ASK_AGAIN
            zone = _zone(situation, row) if mode.kind == U.LIBERATOR and wanted.on else None
            yield situation.order(row, mode.abilities[wanted.on], zone, mode.takes[wanted.on])


def _mine_need(situation: Situation, row: int) -> Need:
    mind, at = situation.minds[row], position(situation.world.own, row)
    if (distances(situation.targets, at) < _MINE_ALARM).any():
        return (0.5, "covering the retreat") if mind.stance == RETREAT else (1.0, "enemy near")
    away = np.hypot(at[0] - mind.way_x, at[1] - mind.way_y)
    if mind.stance == GUARD and away < 2 * _AT_POST:
        return 1.0 if away < _AT_POST or not situation.world.own["order"][
            row
        ] else 0.5, "at its post"
    return 0.0, "the squad is moving on"


def _viking_need(situation: Situation, row: int) -> Need:
    world, mind = situation.world, situation.minds[row]
    at, known = position(world.own, row), world.known
    aloft = known["flying"] | (known["kind"] == U.COLOSSUS.value)
    if (aloft & known["located"] & (distances(known, at) < _VIKING_WATCH)).any():
        return 0.0, "an air target is near"
    if mind.stance not in (ATTACK, GUARD):
        return 0.0, "the squad is leaving"
    if mind.fight == NO_FIGHT:
        return 0.0, "the fight is over"
    near = (distances(situation.targets, at) < _LANDING_RANGE).any()
    firm = world.paths.open[int(at[1]), int(at[0])]
    return 1.0 if near and firm else 0.5, "only ground targets are left"


def _liberator_need(situation: Situation, row: int) -> Need:
    targets = situation.targets
    away = distances(targets, position(situation.world.own, row))
    if situation.minds["stance"][row] == RETREAT:
        return 0.0, "the squad is leaving"
    hunters = situation.world.catalogue.stats["armed"][targets["type"]] & targets["flying"]
    if (hunters & (away < _VIKING_WATCH / 2)).any():
        return 0.0, "enemy flyers are near"
    if (~targets["flying"] & (away < _ZONE_CAST + _ZONE_RADIUS)).any():
        return 1.0, "ground targets are in reach"
    return 0.0, "the zone is empty"


def _zone(situation: Situation, row: int) -> Point:
    at, targets = position(situation.world.own, row), situation.targets
    near = select(targets, ~targets["flying"] & (distances(targets, at) < 3 * _ZONE_RADIUS))
    return towards(at, centre(near), _ZONE_CAST) if len(near) else at


def _thor_need(situation: Situation, row: int) -> Need:
    targets = situation.targets
    near = distances(targets, position(situation.world.own, row)) < _THOR_WATCH
    flyers = select(targets, near & targets["flying"])
    if not len(flyers):
        return 0.5, ""
    light = situation.world.catalogue.stats["attributes"][flyers["type"]] & LIGHT > 0
    heavy = float(np.average(~light, weights=situation.value(flyers) + 1.0))
    return heavy, f"{heavy:.0%} of the flyers' value is heavy"


_MODES = (
    Mode(
        U.WIDOWMINE,
        U.WIDOWMINEBURROWED,
        ("unburrow", "burrow"),
        (A.BURROWUP_WIDOWMINE, A.BURROWDOWN_WIDOWMINE),
        (24, 64),
        Resolve(0.9, 0.1, leave_delay=loops(3), least_stay=loops(6)),
        _mine_need,
    ),
    Mode(
        U.VIKINGFIGHTER,
        U.VIKINGASSAULT,
        ("fly", "land"),
        (A.MORPH_VIKINGFIGHTERMODE, A.MORPH_VIKINGASSAULTMODE),
        (48, 48),
        Resolve(0.9, 0.1, loops(1), loops(1), least_stay=loops(5), least_rest=loops(8)),
        _viking_need,
    ),
    Mode(
        U.LIBERATOR,
        U.LIBERATORAG,
        ("fighter", "defender"),
        (A.MORPH_LIBERATORAAMODE, A.MORPH_LIBERATORAGMODE),
        (40, 72),
        Resolve(0.9, 0.1, leave_delay=loops(2), least_stay=loops(7), least_rest=loops(3)),
        _liberator_need,
    ),
    Mode(
        U.THOR,
        U.THORAP,
        ("explosive", "high impact"),
        (A.MORPH_THOREXPLOSIVEMODE, A.MORPH_THORHIGHIMPACTMODE),
        (48, 48),
        Resolve(0.7, 0.3, least_stay=loops(20), least_rest=loops(20)),
        _thor_need,
    ),
)
