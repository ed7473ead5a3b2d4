import random
from dataclasses import replace

import pytest
from sc2.data import Difficulty, Result
from sc2.ids.unit_typeid import UnitTypeId as U
from sc2.ids.upgrade_id import UpgradeId

from lab import sparring
from lab.bench._duels import ATTACK_MOVE, margin
from lab.matches.embedded import play_bots


@pytest.mark.parametrize(
    ("name", "sign"),
    [
        ("terran-macro", U.ORBITALCOMMAND),
        ("protoss-macro", U.ROBOTICSFACILITY),
        ("zerg-macro", U.QUEEN),
    ],
)
def test_a_macro_build_expands_and_keeps_making_workers(name, sign):
    bot = sparring.create(name)
    play_bots(bot, seconds=240)
    assert bot.ai.townhalls.ready.amount >= 2
    assert bot.ai.supply_workers >= 27
    assert bot.ai.all_own_units(sign)
    assert name != "zerg-macro" or UpgradeId.ZERGLINGMOVEMENTSPEED in bot.ai.state.upgrades


@pytest.mark.parametrize("name", ["worker-rush", "proxy-gateways"])
def test_a_cheese_finds_and_beats_an_idle_opponent(name):
    outcome = play_bots(sparring.create(name), map="FourWinds", seed=2, seconds=420)
    assert outcome.result == Result.Victory


def test_a_macro_build_holds_a_worker_rush():
    defender, attacker = sparring.create("terran-macro"), sparring.create("worker-rush")
    play_bots(defender, attacker, seconds=130)
    assert defender.ai.townhalls and defender.ai.supply_used > attacker.ai.supply_used


def test_an_easy_level_keeps_a_small_army_at_home():
    bot = sparring.create("terran-rush", Difficulty.VeryEasy)
    play_bots(bot, seconds=200)
    marines = bot.ai.units(U.MARINE)
    assert 1 <= marines.amount <= 3
    assert marines.furthest_distance_to(bot.ai.start_location) < 40


def test_one_seed_gives_one_game_whatever_the_global_generator_holds(monkeypatch):
    monkeypatch.setattr(random, "seed", lambda *_: None)
    first, second = (
        play_bots(sparring.create("twelve-pool", seed=3), seed=3, seconds=130).digest
        for _ in range(2)
    )
    assert first == second


def test_kiting_and_focus_fire_beat_attack_move():
    zealots, roaches = (U.ZEALOT, 7, ATTACK_MOVE), (U.ROACH, 10, ATTACK_MOVE)
    kiting = margin((U.STALKER, 5, replace(ATTACK_MOVE, kites=True)), zealots, seed=0)
    assert kiting > margin((U.STALKER, 5, ATTACK_MOVE), zealots, seed=0) + 0.2
    focus = margin((U.ROACH, 10, replace(ATTACK_MOVE, focuses=True)), roaches, seed=0)
    assert focus > margin(roaches, roaches, seed=0)
