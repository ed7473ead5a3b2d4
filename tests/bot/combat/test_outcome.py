import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sc2.ids.unit_typeid import UnitTypeId as U
from sc2.ids.upgrade_id import UpgradeId

from bot.combat import estimate
from bot.rules.catalogue import standard
from bot.rules.wishlist import parse
from bot.world.units import imagined


def army(text, at=(0, 0)):
    units = imagined(standard(), parse(text), at)
    units["energy"] = 50
    return units


def predict(ours, theirs, **options):
    return estimate(standard(), army(ours), army(theirs), positions=False, **options)


@pytest.mark.parametrize(
    ("winner", "loser"),
    [
        ("12 marines", "10 marines"),
        ("20 banelings", "1 marine"),
        ("10 marines", "5 vikings"),
        ("1 banshee", "10 roaches"),
        ("3 vikings", "1 colossus"),
        ("12 banelings, 10 zerglings", "20 marines"),
        ("40 marines", "64 zerglings"),  # too few can reach a large ball
        ("4 zerglings", "2 marines"),
        ("1 bunker", "6 marines"),
        ("10 marines, 2 medivacs", "11 marines"),
    ],
)
def test_plain_cases_from_either_side(winner, loser):
    assert predict(winner, loser).winner == 1
    assert predict(loser, winner).winner == 2


def test_static_defence_cannot_answer_a_longer_range():
    assert estimate(standard(), army("1 sieged tank"), army("2 cannons", (12, 0))).margin == 1


def test_armies_that_cannot_hurt_each_other_draw():
    outcome = predict("3 vikings", "3 zealots")
    assert (outcome.winner, outcome.value_left) == (0, outcome.value)


def test_upgrades_count():
    stim = frozenset([UpgradeId.STIMPACK])
    plain, stimmed = (
        predict("8 marauders", "8 stalkers", our_upgrades=up) for up in (frozenset(), stim)
    )
    assert stimmed.margin > plain.margin
    armored = army("10 marines")
    armored["armor_level"] = 3
    assert estimate(standard(), armored, army("11 marines"), positions=False).winner == 1


def test_reinforcements_that_come_late_lose_the_fight():
    late = np.repeat([0.0, 400.0], 7)
    assert predict("14 marines", "12 marines").winner == 1
    assert predict("14 marines", "12 marines", our_arrivals=late).winner == 2


def test_a_tank_is_helpless_inside_its_minimum_range():
    near, far = (army("3 marines", (x, 0)) for x in (2, 14))
    assert estimate(standard(), army("1 sieged tank"), near).winner == 2
    assert estimate(standard(), army("1 sieged tank"), far).winner == 1


def test_cloak_needs_detection():
    templar = army("2 dark templars")
    templar["undetected"] = True
    winners = [
        estimate(standard(), army(ours), templar, positions=False, scan=scan).winner
        for ours, scan in [
            ("15 marines", False),
            ("15 marines", True),
            ("15 marines, raven", False),
        ]
    ]
    assert winners == [2, 1, 1]


_ARMIES = st.dictionaries(st.sampled_from(sorted(standard().units)), st.integers(1, 12), max_size=6)


@given(_ARMIES, _ARMIES, st.booleans())
def test_any_armies_give_a_sane_and_repeatable_outcome(ours, theirs, positions):
    sides = [
        imagined(standard(), {U(key): n for key, n in side.items()}) for side in (ours, theirs)
    ]
    outcome, again = (estimate(standard(), *sides, positions=positions) for _ in range(2))
    assert outcome[:4] == again[:4]
    assert -1 <= outcome.margin <= 1
    for side, life, value, left in zip(sides, outcome.life_left, *outcome[1:3], strict=True):
        assert 0 <= left <= value
        assert ((life >= 0) & (life <= side["health"] + side["shield"] + 1e-6)).all()
