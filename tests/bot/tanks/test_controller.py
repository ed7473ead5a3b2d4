import math
from itertools import combinations

import pytest
from sc2.ids.ability_id import AbilityId
from sc2.ids.effect_id import EffectId

from bot.army.squad import Stance
from bot.errors import InputError
from bot.tanks import TankConfig
from bot.tanks.morph import SIEGE, UNSIEGE
from bot.world.world import Effect

HERE = (30.0, 30.0)


def guard(table, at=HERE, facing=(90.0, 30.0), tanks=4):
    table.stance, table.destination, table.facing = Stance.GUARD, at, facing
    return table.add("own", "SIEGETANK", (at[0] - 8, at[1]), tanks)


def reasons(table, choice):
    return {each.reason for each in table.journal.drain() if each.choice == choice}


def test_with_no_tanks_it_does_nothing(table):
    table.add("own", "MARINE", HERE, 5)
    table.add("enemy", "ROACH", (36, 30), 10)
    table.run(20)
    assert not table.sent
    assert not table.controller.busy


def test_guards_take_spread_out_posts_behind_the_line_and_stay(table):
    guard(table)
    table.run(1500)
    posts = table.sieged()
    assert len(posts) == len(table.ordered(SIEGE)) == 4
    assert not table.ordered(UNSIEGE)
    assert all(x < HERE[0] + 1 for x, _ in posts)
    assert min(math.dist(*pair) for pair in combinations(posts, 2)) > 2.2
    assert reasons(table, "siege") == {"for range: holding an approach"}


def test_guards_prefer_the_cliff_and_keep_off_the_ramp(table):
    guard(table, at=(48.0, 64.0), facing=(48.0, 10.0), tanks=3)
    table.run(500)
    assert [y > 70 for _, y in table.sieged()] == [True] * 3


def test_guards_keep_off_add_on_and_building_sites(table):
    table.add("own", "FACTORY", (23.5, 30.5))
    site = {"order": AbilityId.TERRANBUILD_BARRACKS.value, "order_x": 26.5, "order_y": 34.5}
    table.add("own", "SCV", (10, 10), **site)
    guard(table)
    table.run(400)
    assert len(table.sieged()) == 4
    for x, y in table.sieged():
        assert max(abs(x - 26), abs(y - 30)) > 1 + 0.875
        assert max(abs(x - 26.5), abs(y - 34.5)) > 1.5 + 0.875


def test_a_small_shift_of_the_point_held_moves_no_tank_and_a_new_order_moves_all(table):
    guard(table)
    table.run(300)
    table.destination = (32.0, 31.0)
    table.run(300)
    assert not table.ordered(UNSIEGE)
    table.destination = (44.0, 30.0)
    table.run(600)
    assert [x > 34 for x, _ in table.sieged()] == [True] * 4


@pytest.mark.parametrize(
    ("unit", "fields", "reason"),
    [
        ("DARKTEMPLAR", {"undetected": True, "targetable": False}, "undetected"),
        ("ZEALOT", {}, "minimum range"),
    ],
)
def test_a_guard_gets_up_when_reached(table, unit, fields, reason):
    guard(table, tanks=1)
    table.run(300)
    ((x, y),) = table.sieged()
    table.add("enemy", unit, (x + 1.5, y), **fields)
    table.run(300)
    assert not table.sieged()
    assert reason in reasons(table, "unsiege").pop()


def test_a_guard_gets_out_of_a_liberators_circle(table):
    guard(table, tanks=1)
    table.run(300)
    (was,) = table.sieged()
    table.effects = (Effect(EffectId.LIBERATORTARGETMORPHPERSISTENT.value, *was, 5.0, False),)
    table.run(500)
    (now,) = table.sieged()
    assert math.dist(was, now) > 5.875


def test_guards_go_to_a_drop_that_they_cannot_reach(table):
    guard(table, tanks=2)
    table.add("own", "COMMANDCENTER", (26.5, 5.5))
    table.run(300)
    table.add("enemy", "MARINE", (26, 11), 8)
    table.run(600)
    assert [math.dist(at, (26, 15)) < 14.25 for at in table.sieged()] == [True] * 2


@pytest.mark.parametrize("flips_early", [False, True])
@pytest.mark.parametrize("shows_order", [False, True])
def test_a_morphing_tank_is_busy_however_the_game_shows_it(table, flips_early, shows_order):
    table.flips_early, table.shows_order = flips_early, shows_order
    (tag,) = table.add("own", "SIEGETANKSIEGED", HERE)
    while not table.sent:
        table.run(2)
    for _ in range(27):
        assert tag in table.controller.busy
        table.run(2)
    table.run(16)
    assert not table.controller.busy
    assert [each.choice for each in table.journal.drain()] == ["unsiege"]


@pytest.mark.parametrize("deaf_until", [50, 300])
def test_a_lost_order_is_given_again(table, deaf_until):
    table.add("own", "SIEGETANKSIEGED", HERE)
    table.deaf_until = deaf_until
    table.run(deaf_until + 250)
    assert not table.sieged()


def test_it_is_set_before_an_approaching_army_is_in_range(table):
    table.add("own", "SIEGETANK", HERE, 3)
    table.add("enemy", "ROACH", (75, 30), 15, vx=-0.14)
    table.run(60)
    assert not table.sent
    while table.enemy["x"][0] - HERE[0] > 14.5:
        table.run(2)
    assert len(table.sieged()) == 3


@pytest.mark.parametrize(
    ("unit", "count", "fields"),
    [
        ("ZERGLING", 1, {"vx": -0.1}),
        ("PROBE", 1, {}),
        ("MUTALISK", 20, {"vx": -0.2}),
        ("STALKER", 20, {"vx": -0.15, "hallucination": True}),
        ("PYLON", 3, {}),
    ],
)
def test_a_march_does_not_stop_for(table, unit, count, fields):
    table.add("own", "SIEGETANK", HERE, 3)
    table.add("enemy", unit, (42, 30), count, **fields)
    table.run(60)
    assert not table.sent


def test_no_tank_sieges_on_a_ramp(table):
    table.add("own", "SIEGETANK", (48.0, 68.0))
    table.add("enemy", "ROACH", (70, 68), 15, vx=-0.14)
    table.run(150)
    assert not any(table.terrain.ramps[int(y), int(x)] for x, y in table.sieged())


def test_cannons_are_shelled_from_beyond_their_reach_while_the_squad_waits(table):
    table.add("own", "SIEGETANK", HERE, 3)
    table.add("own", "MARINE", HERE, 6)
    table.add("enemy", "PHOTONCANNON", (50, 30), 5)
    table.run(250)
    assert len(table.sieged()) == 3
    for at in table.sieged():
        nearest = min(math.dist(at, (50, y)) for y in table.enemy["y"])
        assert 7 + 1.875 < nearest < 13 + 1.875
    (escort,) = table.controller.escorts([table.squad()])
    assert escort.stance is Stance.GUARD
    assert escort.destination[0] < 40


def test_a_fort_that_yields_no_shot_is_given_up(table):
    table.add("own", "SIEGETANK", HERE, 2)
    table.add("enemy", "PHOTONCANNON", (50, 30), targetable=False)
    table.run(900)
    assert len(table.ordered(SIEGE)) == len(table.ordered(UNSIEGE)) == 2
    assert table.controller.escorts([table.squad()])[0].stance is Stance.ATTACK


def test_a_push_leapfrogs_with_some_tanks_always_set(table):
    table.add("own", "SIEGETANKSIEGED", HERE, 4)
    table.add("enemy", "ROACH", (54, 30), 15)
    for _ in range(400):
        table.run(2)
        assert len(table.sieged()) >= 2
    assert max(x for x, _ in table.sieged()) > 39


def test_a_retreat_is_covered(table):
    front = table.add("own", "SIEGETANKSIEGED", HERE, 2)
    table.add("own", "SIEGETANKSIEGED", (26.0, 30.0), 2)
    table.add("enemy", "ROACH", (48, 30), 15)
    table.stance, table.destination = Stance.RETREAT, (5.0, 30.0)
    table.run(60)
    assert [tag for _, tag in table.ordered(UNSIEGE)] == front
    table.run(400)
    assert not table.sieged()


def test_a_hidden_tank_is_scanned_once(table):
    table.add("own", "SIEGETANKSIEGED", HERE, 2)
    table.add("own", "ORBITALCOMMAND", (10.5, 90.5), energy=120)
    table.add("enemy", "SIEGETANKSIEGED", (44.4, 30), targetable=False)
    table.run(4)
    table.effects = (Effect(EffectId.SCANNERSWEEP.value, 46, 30, 13, True),)
    table.run(100)
    assert len(table.ordered(AbilityId.SCANNERSWEEP_SCAN)) == 1


def test_a_flyer_spots_in_place_of_a_scan(table):
    table.add("own", "SIEGETANKSIEGED", HERE, 2)
    table.add("own", "ORBITALCOMMAND", (10.5, 90.5), energy=120)
    (medivac,) = table.add("own", "MEDIVAC", HERE)
    table.add("enemy", "SIEGETANKSIEGED", (44.4, 30), targetable=False)
    table.run(60)
    assert {order.tag for _, order in table.sent} == table.controller.busy == {medivac}
    assert 44.4 - table.own["x"][-1] < 11


def test_a_lookout_goes_ahead_of_the_march_which_waits_for_it_only_so_long(table):
    table.add("own", "SIEGETANK", HERE, 2)
    marines = table.add("own", "MARINE", HERE, 5)
    table.run(10)
    (lookout,) = table.controller.busy
    assert lookout in marines
    assert table.controller.escorts([table.squad()])[0].stance is Stance.GUARD
    table.run(120)
    assert table.controller.escorts([table.squad()])[0].stance is Stance.ATTACK


@pytest.mark.parametrize("wrong", [{"spacing": -1}, {"unsiege_need": 2}, {"risk": 3}, {"hop": 99}])
def test_a_setting_out_of_range_is_named(wrong):
    with pytest.raises(InputError, match=next(iter(wrong))):
        TankConfig(**wrong)


def test_half_stay_set_while_the_rest_close_on_enemy_tanks(table):
    table.add("own", "SIEGETANKSIEGED", HERE, 4)
    table.add("own", "MEDIVAC", HERE)
    table.add("enemy", "SIEGETANKSIEGED", (50, 30))
    table.run(200)
    assert len(table.ordered(UNSIEGE)) == len(table.sieged()) == 2


def test_a_lookout_lost_to_something_unseen_calls_a_scan(table):
    table.add("own", "SIEGETANK", HERE, 2)
    table.add("own", "MARINE", HERE, 6)
    table.add("own", "ORBITALCOMMAND", (10.5, 90.5), energy=60)
    table.run(10)
    (lookout,) = table.controller.busy
    table.own = table.own.compress(table.own["tag"] != lookout)
    table.run(20)
    assert len(table.ordered(AbilityId.SCANNERSWEEP_SCAN)) == 1


def test_tanks_with_a_flyer_to_see_for_them_are_stormed_and_not_duelled(table):
    table.add("own", "SIEGETANKSIEGED", HERE, 4)
    table.add("own", "MEDIVAC", HERE)
    table.add("enemy", "SIEGETANKSIEGED", (50, 30))
    table.add("enemy", "MEDIVAC", (48, 30))
    table.run(200)
    assert len(table.ordered(UNSIEGE)) == 4
