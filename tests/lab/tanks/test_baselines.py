import numpy as np
import pytest
from sc2.ids.unit_typeid import UnitTypeId as U

from bot.army.squad import Squad, Stance
from bot.tanks.morph import SIEGE, UNSIEGE
from lab.fights.frames import frame, placed
from lab.tanks.baselines import Ares, MicroMachine, NeverSiege, SiegeOnSight

MOBILE, SIEGED = U.SIEGETANK, U.SIEGETANKSIEGED


class NoSites:
    def refresh(self, world):
        pass

    def on_site(self, at):
        return False


@pytest.fixture(autouse=True)
def plain_without_bases(monkeypatch):
    monkeypatch.setattr("lab.tanks.baselines.Ground", lambda world: NoSites())


def order(rule, mode, enemies=(), friends=(), stance=Stance.ATTACK, goal=60, loop=100):
    """Others are given as (type, cells east of the tank)."""
    own, enemy = (
        placed((unit, (20.0 + east, 40.0)) for unit, east in side)
        for side in ([(mode, 0), *friends], enemies)
    )
    squad = Squad("main", np.arange(len(own)), stance, (20.0 + goal, 40.0), (90.0, 40.0))
    orders = rule.step(frame(own, enemy, loop), [squad])
    return orders[0].ability if orders else None


@pytest.mark.parametrize(
    ("rule", "mode", "enemies", "expected"),
    [
        (NeverSiege, MOBILE, [(U.ROACH, 10)] * 5, None),
        (SiegeOnSight, MOBILE, [(U.PROBE, 10)], SIEGE),
        (SiegeOnSight, MOBILE, [(U.MUTALISK, 10)], None),
        (SiegeOnSight, SIEGED, [(U.ROACH, 16)], UNSIEGE),
        (Ares, MOBILE, [(U.ROACH, 10)], None),
        (Ares, MOBILE, [(U.ROACH, 10)] * 2, SIEGE),
        (Ares, MOBILE, [(U.ROACH, 10), (U.ROACH, 6)], None),
        (Ares, MOBILE, [(U.PHOTONCANNON, 12)], SIEGE),
        (Ares, MOBILE, [(U.SIEGETANK, 14)], SIEGE),
        (Ares, SIEGED, [(U.ZEALOT, 3)], UNSIEGE),
        (Ares, SIEGED, [(U.ZEALOT, 3), (U.ZEALOT, 8)], None),
        (Ares, SIEGED, [], UNSIEGE),
        (MicroMachine, MOBILE, [(U.MARINE, 11)], SIEGE),
        (MicroMachine, MOBILE, [(U.MARINE, 7)], None),
        (MicroMachine, MOBILE, [(U.STALKER, 11)], None),
        (MicroMachine, SIEGED, [(U.ZEALOT, 2)], UNSIEGE),
    ],
)
def test_first_reaction(rule, mode, enemies, expected):
    assert order(rule(), mode, enemies) is expected


def test_ares_sieges_at_a_hold_point_and_stays_behind_friends():
    assert order(Ares(), MOBILE, stance=Stance.GUARD, goal=4) is SIEGE
    assert order(Ares(), SIEGED, friends=[(U.MARINE, 5)] * 3, goal=18) is None


def test_micromachine_sieges_against_the_faster_when_a_friend_is_between():
    assert order(MicroMachine(), MOBILE, [(U.STALKER, 11)], [(U.MARINE, 4)]) is SIEGE


def test_micromachine_waits_two_and_a_half_seconds_after_its_last_target():
    rule = MicroMachine()
    order(rule, SIEGED, [(U.ROACH, 10)], loop=100)
    assert [order(rule, SIEGED, loop=loop) for loop in (155, 156)] == [None, UNSIEGE]


def test_micromachine_sieges_after_four_seconds_at_its_spot():
    rule = MicroMachine()
    orders = [order(rule, MOBILE, stance=Stance.GUARD, goal=1, loop=n) for n in (0, 89, 90)]
    assert orders == [None, None, SIEGE]
