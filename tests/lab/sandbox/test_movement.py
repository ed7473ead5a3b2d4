import dataclasses
import itertools
import math

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from sc2.ids.ability_id import AbilityId as A
from sc2.ids.unit_typeid import UnitTypeId as U

from lab.sandbox import maps
from lab.sandbox.maps import Neutral
from lab.sandbox.stage import open_field


@pytest.mark.parametrize(
    ("unit", "opening", "passes"),
    [(U.MARINE, 1, True), (U.STALKER, 1, True), (U.SIEGETANK, 1, False), (U.SIEGETANK, 2, True)],
)
def test_a_tank_needs_a_lane_two_cells_wide(scene, walled, unit, opening, passes):
    game = scene(walled(opening))
    tag = game.create(unit, (20, 20))
    game.order(tag, A.MOVE, (44, 20))
    game.step(400)
    assert (game.distance(tag, (44, 20)) < 0.1, game.orders(tag)) == (passes, [])


def test_a_raised_depot_traps_units_and_a_lowered_one_lets_them_out(scene, walled):
    game = scene(walled(2))
    depot, tank = game.create(U.SUPPLYDEPOT, (32, 31)), game.create(U.SIEGETANK, (25, 31))
    game.order(tank, A.MOVE, (40, 31))
    game.step(200)
    assert game.place(tank)[0] < 31
    game.order(depot, A.MORPH_SUPPLYDEPOT_LOWER)
    game.step(22)
    game.order(tank, A.MOVE, (40, 31))
    game.step(100)
    assert game.distance(tank, (40, 31)) < 0.1


@pytest.mark.parametrize(
    ("unit", "climbs"), [(U.REAPER, True), (U.COLOSSUS, True), (U.MARINE, False)]
)
def test_reapers_and_colossi_cross_a_cliff(scene, walled, unit, climbs):
    game = scene(walled(0, high_side=True))
    tag = game.create(unit, (26, 20))
    game.order(tag, A.MOVE, (38, 20))
    game.step(150)
    assert (game.place(tag)[0] > 37) == climbs


def test_rocks_block_a_lane_until_they_are_destroyed(scene, walled):
    rocks = Neutral(U.DESTRUCTIBLEROCK4X4.value, 32, 32, 2.25)
    game = scene(dataclasses.replace(walled(4), neutrals=(rocks,)))
    tanks = game.create_many(U.SIEGETANK, (25, 32), 4)
    assert game.path((20, 32), (40, 32)) == 0
    game.order(tanks, A.ATTACK, game.units(U.DESTRUCTIBLEROCK4X4)[0].tag)
    game.step(600)
    assert game.path((20, 32), (40, 32)) == pytest.approx(20, abs=0.3)


def test_a_crowd_stops_around_its_goal_without_being_crushed(field):
    marines = field.create_many(U.MARINE, (15, 30), 60)
    field.order(marines, A.MOVE, (45, 30))
    field.step(400)
    places = [field.place(tag) for tag in marines]
    assert not any(field.orders(tag) for tag in marines)
    assert max(math.dist(place, (45, 30)) for place in places) < 7
    assert min(math.dist(*pair) for pair in itertools.combinations(places, 2)) > 0.65


def test_attackers_flow_round_their_front_rank(field):
    armies = {by: field.create_many(U.ROACH, (x, 32), 10, by) for by, x in ((1, 22), (2, 42))}
    for by, roaches in armies.items():
        field.debug(by, game_state="god")
        field.order(roaches, A.ATTACK, (32, 32), by=by)
    field.step(170)
    assert sum(field.unit(tag).weapon_cooldown > 0 for tag in armies[1]) >= 8


def test_melee_units_attack_the_wall_that_keeps_them_from_their_target(scene, walled):
    game = scene(walled(2))
    depot = game.create(U.SUPPLYDEPOT, (32, 31), 2)
    game.order(game.create(U.MARINE, (34, 31), 2), A.HOLDPOSITION, by=2)
    game.order(game.create_many(U.ZEALOT, (26, 31), 3), A.ATTACK, (40, 31))
    game.step(200)
    assert game.lost(depot) > 150


def test_two_crowds_pass_each_other_in_a_narrow_lane(scene, walled):
    game = scene(walled(2))
    trips = [
        (game.create_many(U.MARINE, start, 12) + game.create_many(U.SIEGETANK, start, 2), end)
        for start, end in [((22, 31), (46, 31)), ((42, 31), (18, 31))]
    ]
    for tags, end in trips:
        game.order(tags, A.MOVE, end)
    game.step(700)
    assert max(game.distance(tag, end) for tags, end in trips for tag in tags) < 6


@pytest.mark.parametrize("name", ["GoldenAura513AIE", "BlackpinkLE"])
def test_an_army_crosses_a_real_map(scene, real_data, name):
    game_map = maps.load(real_data / "maps" / f"{name}.xz")
    game = scene(dataclasses.replace(game_map, starts=()))
    home, away = game_map.starts[:2]
    army = game.create_many(U.MARINE, home, 20) + game.create_many(U.THOR, home, 4)
    game.order(army, A.MOVE, away)
    game.step(2600)
    assert max(game.distance(tag, away) for tag in army) < 8


POINTS = st.tuples(st.floats(3, 60), st.floats(3, 60))


@settings(max_examples=15, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(POINTS, max_size=25), POINTS, POINTS)
def test_a_marine_gets_wherever_a_path_query_says_it_can(scene, barracks, start, end):
    game = scene(open_field(64))
    for spot in barracks:
        game.create(U.BARRACKS, spot)
    marine = game.create(U.MARINE, start)
    length = game.path(game.place(marine), end)
    game.order(marine, A.MOVE, end)
    game.step(int(length / (2.25 / 16) * 1.15) + 20)
    x, y = game.place(marine)
    assert game.grid("pathing_grid")[int(y), int(x)]
    assert not length or game.distance(marine, end) < 0.7
