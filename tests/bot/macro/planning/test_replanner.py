from dataclasses import replace

import pytest
from sc2.ids.unit_typeid import UnitTypeId as U
from sc2.ids.upgrade_id import UpgradeId as Up

from bot.errors import InputError
from bot.macro.planning import PlannerConfig
from bot.macro.planning.items import HALL, INDEX, SCV
from bot.rules.clock import loops
from bot.strategy.goal import ProductionGoal
from lab.plans.rehearsal import army_value, rehearse

MARINES = ProductionGoal({U.MARINE: 1.0})


def after(seconds, goal, seed=0):
    return rehearse(PlannerConfig(), seed, loops(seconds), lambda state: goal)


def test_it_outgrows_a_professional():
    assert rehearse(PlannerConfig(), 0, loops(360))["supply_used"] >= 91


def test_it_builds_the_mix_and_the_upgrades_that_it_is_given():
    state = rehearse(PlannerConfig(), 0, loops(420))
    assert all(state["count"][INDEX[item]] for item in (U.SIEGETANK, U.MEDIVAC, Up.STIMPACK))


def test_a_threat_brings_the_army_forward():
    threat = replace(MARINES, threat_loop=loops(150), threat_value=700)
    calm, alarmed = (
        sum(army_value(after(150, goal, seed)) for seed in range(3)) for goal in (MARINES, threat)
    )
    assert alarmed > 1.5 * calm


def test_it_keeps_to_the_goals_limits():
    state = after(240, replace(MARINES, max_workers=18, max_bases=1))
    assert (state["count"][SCV], state["count"][HALL]) == (18, 1)


def test_an_urgent_item_comes_as_soon_as_its_tech_allows():
    state = after(90, replace(MARINES, wanted={U.BUNKER: 1}, urgent=frozenset([U.BUNKER])))
    assert state["count"][INDEX[U.BUNKER]] == 1


def test_a_setting_that_would_break_the_search_is_refused():
    with pytest.raises(InputError, match="horizon_seconds"):
        PlannerConfig(horizon_seconds=0)
