from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sc2.ids.unit_typeid import UnitTypeId as U
from sc2.ids.upgrade_id import UpgradeId as Up

from bot.macro.planning.items import ACTIONS, GasOrder
from bot.macro.planning.rules import GAME, SIMPLE
from bot.macro.planning.simulator import pass_time
from bot.rules.catalogue import standard
from bot.rules.tech import RECIPES, price
from lab.plans.build_order import Timer, timed
from lab.plans.setting import Setting

SIMPLE_SETTING, GAME_SETTING = Setting(SIMPLE), Setting(GAME)
BARRACKS = [U.SUPPLYDEPOT, U.BARRACKS]
MINUTE = 1344


def legal_part(setting, actions):
    timer = Timer(setting)
    for action in actions:
        if not timer.lacks(action):
            timer.add(action)
    return timer


def starts_loop_by_loop(items):
    """The simple rules with no jumping: every loop is lived through."""
    minerals, gas, supply, loop = 50.0, 0.0, 12, 0
    standing, idle = (
        Counter({U.SCV: 12, U.COMMANDCENTER: 1}),
        Counter({U.SCV: 12, U.COMMANDCENTER: 1}),
    )
    endings, starts = {}, []
    for item in items:
        cost, recipe = price(standard(), item), RECIPES[item]
        maker = U.FACTORYTECHLAB if recipe.needs_tech_lab else recipe.maker
        while not (
            idle[maker]
            and all(standing[need] for need in recipe.needs)
            and minerals >= cost.minerals
            and gas >= cost.gas
            and supply + cost.supply <= 15 * standing[U.COMMANDCENTER] + 8 * standing[U.SUPPLYDEPOT]
        ):
            bases = standing[U.COMMANDCENTER]
            drillers = min(idle[U.SCV] // 2, 3 * standing[U.REFINERY], 6 * bases)
            miners = min(idle[U.SCV] - drillers, 24 * bases)
            minerals += (0.9333 * miners - 0.42 * max(miners - 16 * bases, 0)) / 22.4
            gas += 0.8867 * drillers / 22.4
            loop += 1
            for made, freed in endings.pop(loop, ()):
                standing[made] += 1
                idle.update([made, *freed])
        minerals, gas, supply = minerals - cost.minerals, gas - cost.gas, supply + cost.supply
        idle[maker] -= 1
        freed = [] if item == U.FACTORYTECHLAB else [maker]
        endings.setdefault(loop + round(cost.loops), []).append((item, freed))
        starts.append(loop)
    return starts


def lists_of(rule_set):
    allowed = [action for action in ACTIONS if action in rule_set.actions]
    return st.lists(st.sampled_from(allowed), min_size=15, max_size=40)


@given(lists_of(SIMPLE))
def test_jumping_gives_the_times_of_living_through_every_loop(actions):
    entries = legal_part(SIMPLE_SETTING, actions).order().entries
    assert [each.start_loop for each in entries] == starts_loop_by_loop([e.item for e in entries])


@given(lists_of(GAME))
def test_no_order_overdraws_or_starts_before_its_tech(actions):
    timer = legal_part(GAME_SETTING, [*BARRACKS, U.REFINERY, U.FACTORY, *actions[:25]])
    entries = timer.order().entries
    assert min(timer.state["minerals"], timer.state["gas"]) > -1e-6
    assert [each.start_loop for each in entries] == sorted(each.start_loop for each in entries)
    for item, _, start, _ in entries:
        done = {each.item for each in entries if each.finish_loop <= start} | {U.COMMANDCENTER}
        assert isinstance(item, GasOrder) or done.issuperset(RECIPES[item].needs)


def income(actions, loop):
    """Minerals and gas a minute."""
    state = legal_part(GAME_SETTING, actions).state
    pass_time(GAME_SETTING.rules, state, loop)
    return state["mineral_rate"] * MINUTE, state["gas_rate"] * MINUTE


def test_a_third_worker_adds_little_and_a_fourth_nothing():
    depots = [U.SUPPLYDEPOT] * 2
    at_16, at_24, at_28 = (income(depots + [U.SCV] * n, 7000)[0] for n in (4, 12, 16))
    assert at_16 == pytest.approx(16 * GAME.near_rate)
    assert at_24 == at_28 == pytest.approx(at_16 + 8 * GAME.far_rate)


def test_an_orbital_adds_one_mule_after_another():
    gain = income([*BARRACKS, U.ORBITALCOMMAND], 6000)[0] - income(BARRACKS, 6000)[0]
    assert gain == pytest.approx(213, abs=5)


def test_a_crew_taken_off_gas_mines_minerals():
    assert income([U.REFINERY], 3000) == pytest.approx((9 * GAME.near_rate, 3 * GAME.gas_rate))
    assert income([U.REFINERY, GasOrder.GAS_OFF], 3000) == pytest.approx((12 * GAME.near_rate, 0))


def test_small_patches_run_out_first_and_then_all():
    full, half, none = (income([U.REFINERY], minute * MINUTE) for minute in (5, 9, 16))
    assert full[0] > half[0] > 0
    assert none == (0, 0)


def test_a_reactor_trains_two_at_once_once_it_is_finished():
    order = timed([*BARRACKS, U.REFINERY, U.BARRACKSREACTOR, *[U.MARINE] * 3], GAME_SETTING)
    reactor, first, second, third = order.entries[-4:]
    assert first.start_loop == second.start_loop == reactor.finish_loop
    assert third.start_loop == first.finish_loop


def test_a_tech_lab_researches_while_its_barracks_trains():
    actions = [*BARRACKS, U.REFINERY, U.BARRACKSTECHLAB, Up.STIMPACK, U.MARAUDER, Up.SHIELDWALL]
    stim, marauder, shield = timed(actions, GAME_SETTING).entries[-3:]
    assert marauder.finish_loop < stim.finish_loop == shield.start_loop


def test_supply_ends_at_two_hundred():
    bases = [U.COMMANDCENTER] * 3 + [U.SUPPLYDEPOT] * 20
    timer = legal_part(GAME_SETTING, bases + [U.SCV] * 50 + [U.BARRACKS] * 9 + [U.MARINE] * 150)
    assert timer.state["supply_used"] == 200
    assert "cap" in timer.lacks(U.MARINE)
