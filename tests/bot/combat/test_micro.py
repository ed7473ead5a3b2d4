import math

import numpy as np
import pytest
from sc2.ids.ability_id import AbilityId as A
from sc2.ids.effect_id import EffectId
from sc2.ids.unit_typeid import UnitTypeId as U
from sc2.ids.upgrade_id import UpgradeId

from bot.army.squad import Stance
from bot.combat import CombatConfig
from bot.errors import InputError
from bot.orders import Order
from bot.world.paths import Paths
from bot.world.world import Effect

HERE = (50, 50)


def crowd(unit, count, x):
    return [(unit, (x + place // 5, 48 + place % 5)) for place in range(count)]


def abilities(orders):
    return [order.ability for order in orders]


def test_a_march_is_ordered_once(stage):
    scene = stage([(U.MARINE, HERE)], [])
    assert scene.step() == [Order(1, A.ATTACK, (80, 50))]
    scene.own["order"], scene.own["order_x"], scene.own["order_y"] = A.ATTACK_ATTACK.value, 80, 50
    assert scene.step() == []


def test_busy_and_sieged_units_are_not_marched(stage):
    scene = stage([(U.SIEGETANK, HERE), (U.SIEGETANKSIEGED, (52, 50))], [])
    assert scene.step(busy={1}) == []


def test_guards_get_a_place_each_and_do_not_chase(stage):
    scene = stage(crowd(U.MARINE, 10, 44), [(U.ZERGLING, (63, 50))], Stance.GUARD, HERE)
    scene.own["x"][0] = 55
    places = {order.target for order in scene.step() if order.tag != 1}
    assert len(places) == 9
    assert max(math.dist(place, HERE) for place in places) < 5


def test_guards_stay_out_of_a_cannon_s_range(stage):
    scene = stage([(U.MARINE, HERE)], [(U.PHOTONCANNON, (60, 50))], Stance.GUARD, HERE)
    assert scene.step() == []


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (U.MARINE, U.ZEALOT),
        (U.MARAUDER, U.ROACH),
        (U.REAPER, U.ZERGLING),
        (U.HELLION, U.ZERGLING),
        (U.SIEGETANK, U.ROACH),
        (U.VIKINGFIGHTER, U.CORRUPTOR),
    ],
)
def test_a_unit_kites_what_it_outranges_while_it_reloads(stage, ours, theirs):
    scene = stage([(ours, HERE)], [(theirs, (53, 50))])
    scene.own["cooldown"] = 10
    scene.step(then=4)  # a reaper throws its grenade first
    order = scene.order()
    assert order.ability == A.MOVE
    assert order.target[0] < 49


@pytest.mark.parametrize(
    ("enemy", "cloaked", "ability"), [(U.BUNKER, False, A.ATTACK), (U.DARKTEMPLAR, True, A.MOVE)]
)
def test_an_attack_walks_up_to_what_is_in_fog_but_runs_from_cloak(stage, enemy, cloaked, ability):
    scene = stage([(U.MARINE, HERE)], [(enemy, (54, 50))])
    scene.enemy["targetable"], scene.enemy["undetected"] = False, cloaked
    assert scene.order().ability == ability


def test_ranged_armies_fan_out_before_they_meet(stage):
    scene = stage(crowd(U.MARINE, 20, 44), crowd(U.MARINE, 20, 56))
    steps = {order.tag: order.target[1] for order in scene.step()}
    assert np.std(list(steps.values())) > scene.own["y"].std() + 0.5


def test_kiting_turns_at_a_cliff(stage):
    scene = stage([(U.MARINE, (50.5, 50))], [(U.ZEALOT, (53, 50))])
    ground = np.ones((96, 96), bool)
    ground[:, :50] = False
    scene.change(paths=Paths(ground))
    scene.own["cooldown"] = 10
    x, y = scene.order().target
    assert x >= 50
    assert abs(y - 50) > 1


def test_the_wounded_pull_back(stage):
    scene = stage(crowd(U.MARINE, 5, 50), crowd(U.MARINE, 5, 55))
    scene.own["cooldown"] = 12
    scene.step()
    scene.own["health"][2], scene.own["cooldown"] = 12, 10
    assert scene.order(3).target[0] < 49


def test_marines_spread_from_banelings(stage):
    scene = stage([(U.MARINE, (50, 49.6)), (U.MARINE, (50, 50.4))], [(U.BANELING, (53, 50))])
    scene.own["cooldown"] = 10
    low, high = (order.target[1] for order in scene.step())
    assert high - low > 2.5


@pytest.mark.parametrize(
    ("enemy", "health", "stims"),
    [(crowd(U.ROACH, 6, 54), 45, True), (crowd(U.ROACH, 6, 54), 15, False)]
    + [([(unit, (54, 50))], 45, False) for unit in (U.ZERGLING, U.OVERLORD)],
)
def test_stim_is_used_when_it_pays(stage, enemy, health, stims):
    scene = stage(crowd(U.MARINE, 10, 49), enemy, upgrades=[UpgradeId.STIMPACK])
    scene.own["health"] = health
    assert (A.EFFECT_STIM in abilities(scene.step())) == stims
    assert A.EFFECT_STIM not in abilities(scene.step())


def test_a_bile_is_dodged_even_after_the_game_stops_listing_it(stage):
    scene = stage([(U.MARINE, HERE)], [])
    scene.change(effects=(Effect(EffectId.RAVAGERCORROSIVEBILECP.value, 50.2, 50, 0.5, False),))
    scene.step()
    scene.change(effects=())
    assert scene.order().target[0] < 49
    scene.own["x"] = 48.2
    assert scene.order().ability == A.HOLDPOSITION
    scene.change(loop=200)
    assert scene.order().ability == A.ATTACK


def test_storms_and_novas_are_dodged(stage):
    scene = stage([(U.MARINE, HERE), (U.MARINE, (20, 20))], [(U.DISRUPTORPHASED, (20, 21))])
    scene.enemy["targetable"] = False
    scene.change(effects=(Effect(EffectId.PSISTORMPERSISTENT.value, 50, 49, 1.5, False),))
    stormed, chased = scene.step()
    assert stormed.target[1] > 51
    assert chased.target[1] < 19


def test_a_retreat_goes_round_a_threat(stage):
    own = [(U.MARINE, (40, 50)), (U.VIKINGFIGHTER, (48, 50))]
    scene = stage(own, crowd(U.PHOTONCANNON, 5, 58), Stance.RETREAT)
    orders = scene.step()
    assert abilities(orders) == [A.MOVE, A.MOVE]
    assert all(abs(order.target[1] - 50) > 1.5 for order in orders)


def test_a_scout_takes_only_easy_kills(stage):
    scene = stage([(U.REAPER, HERE)], [(U.QUEEN, (54, 50)), (U.DRONE, (50, 54))], Stance.SCOUT)
    scene.own["order"] = A.MOVE_MOVE.value
    assert scene.order().target == 10_002
    scene.kill(10_002)
    assert scene.order().ability == A.MOVE


def test_pulled_workers_fight(stage):
    scene = stage([(U.SCV, HERE)], [(U.ZERGLING, (53, 50))], Stance.GUARD, HERE)
    assert scene.order() == Order(1, A.ATTACK, (53, 50))


def test_medivacs_follow_the_walkers(stage):
    scene = stage([(U.MEDIVAC, (45, 60)), (U.MARINE, HERE)], [])
    assert math.dist(scene.order().target, HERE) < 3


def test_settings_that_would_break_a_kernel_are_refused():
    with pytest.raises(InputError, match="queue_length"):
        CombatConfig(queue_length=0)
