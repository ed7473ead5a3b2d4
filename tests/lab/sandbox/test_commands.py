import pytest
from s2clientprotocol import error_pb2 as results
from sc2.ids.ability_id import AbilityId as A
from sc2.ids.unit_typeid import UnitTypeId as U


@pytest.mark.parametrize("delay", [0, 1])
def test_an_order_shows_after_one_loop_or_two(scene, delay):
    game = scene(order_delay=delay)
    marine = game.create(U.MARINE, (10, 10))
    game.order(marine, A.MOVE, (30, 10))
    assert game.until(lambda: game.orders(marine)) == 1 + delay


def test_shots_are_spaced_at_random_but_alike_for_one_seed(scene):
    def gaps(seed):
        game = scene(seed=seed)
        game.create(U.MARINE, (10, 10))
        depot = game.create(U.SUPPLYDEPOT, (14, 10), owner=2)
        return [game.until(lambda n=n: game.lost(depot) >= 5 * n) for n in range(1, 16)][1:]

    assert gaps(1) == gaps(1) != gaps(2)
    assert set(gaps(1)) <= {12, 13, 14, 15, 16}
    assert len(set(gaps(1))) > 1


def test_bad_orders_are_refused_at_once_with_the_real_codes(melee):
    hall, scv = melee.hall().tag, melee.workers()[0]
    x, y = melee.place(hall)
    assert melee.order(scv, A.TERRANBUILD_SUPPLYDEPOT, (x, y)) == results.NotEnoughMinerals
    melee.rich()
    assert melee.order(scv, A.TERRANBUILD_BARRACKS, (x, y)) == results.NotSupported
    assert melee.order(scv, A.TERRANBUILD_SUPPLYDEPOT, (x, y)) == results.CantFindPlacementLocation
    for _ in range(5):
        melee.order(hall, A.COMMANDCENTERTRAIN_SCV)
    melee.step()
    assert melee.order(hall, A.COMMANDCENTERTRAIN_SCV) == results.QueueIsFull
    assert melee.order(melee.workers(2)[0], A.STOP) == results.YouCantControlThatUnit


def test_late_failures_come_in_the_next_observation_and_only_once(melee):
    hall = melee.hall().tag
    assert [melee.order(hall, A.COMMANDCENTERTRAIN_SCV) for _ in range(2)] == [results.Success] * 2
    melee.step()
    assert melee.errors() == [results.NotEnoughMinerals]
    melee.step()
    assert melee.errors() == []


def test_a_site_that_cannot_be_reached_fails_late_with_a_refund(scene, walled):
    game = scene(walled(0))
    scv = game.create(U.SCV, (25, 30))
    game.rich()
    assert game.order(scv, A.TERRANBUILD_SUPPLYDEPOT, (45, 30)) == results.Success
    game.until(game.errors)
    assert game.errors() == [results.CouldntReachTarget]
    assert game.player().minerals == 5050


def test_a_train_command_to_several_runs_once_but_a_move_runs_for_all(field):
    field.cheat("all_resources", "food")
    barracks = field.create_many(U.BARRACKS, (20, 20), 2)
    marines = field.create_many(U.MARINE, (40, 40), 3)
    field.order(barracks, A.BARRACKSTRAIN_MARINE)
    field.order(marines, A.MOVE, (50, 50))
    field.step()
    assert sorted(len(field.orders(tag)) for tag in barracks) == [0, 1]
    assert all(field.orders(tag) for tag in marines)


def test_an_order_shows_its_target_as_sent_so_that_the_library_can_drop_repeats(field):
    marine = field.create(U.MARINE, (10, 10))
    field.order(marine, A.MOVE, (30.25, 10.5))
    field.step()
    point = field.unit(marine).orders[0].target_world_space_pos
    assert (point.x, point.y) == (30.25, 10.5)


@pytest.mark.parametrize(
    ("second_order", "fires"), [("move", False), ("other target", False), ("same target", True)]
)
def test_moving_or_changing_target_during_the_wind_up_loses_the_shot(field, second_order, fires):
    field.cheat("show_map")
    depots = [field.create(U.SUPPLYDEPOT, (26, y), owner=2) for y in (18, 22)]
    tank = field.create(U.SIEGETANK, (20, 20))
    field.order(tank, A.MOVE, (20, 20.1))
    field.order(tank, A.ATTACK, depots[0])
    field.step()
    if second_order == "move":
        field.order(tank, A.MOVE, (10, 20))
    else:
        field.order(tank, A.ATTACK, depots[second_order == "other target"])
    field.step(3)
    assert (field.lost(depots[0]) > 0) == fires


def test_an_attack_on_a_unit_chases_it_past_others(field):
    field.cheat("show_map")
    near, far = field.create(U.MEDIVAC, (18, 10), 2), field.create(U.MEDIVAC, (40, 10), 2)
    field.order(field.create(U.MARINE, (10, 10)), A.ATTACK, far)
    field.until(lambda: field.lost(far), stride=8)
    assert field.lost(near) == 0


@pytest.mark.parametrize(("ability", "fires"), [(A.ATTACK, True), (A.MOVE, False)])
def test_an_attack_move_fires_on_the_way_and_a_move_never_does(field, ability, fires):
    medivac = field.create(U.MEDIVAC, (22, 12), 2)
    field.order(field.create(U.MARINE, (10, 10)), ability, (40, 10))
    field.step(150)
    assert (field.lost(medivac) > 0) == fires


def test_an_attack_on_ones_own_unit_is_obeyed(field):
    marine, friend = field.create(U.MARINE, (10, 10)), field.create(U.MARAUDER, (13, 10))
    field.order(marine, A.ATTACK, friend)
    field.step(20)
    assert field.lost(friend, by=1) > 0


def test_generic_ids_are_accepted_and_orders_and_queries_show_specific_ones(field):
    field.cheat("all_resources", "tech_tree")
    marine, barracks = field.create(U.MARINE, (10, 10)), field.create(U.BARRACKS, (30, 30))
    field.order(marine, A.ATTACK, (50, 10))
    field.order(marine, A.MOVE, (50, 20), queued=True)
    field.order(barracks, A.BUILD_TECHLAB)
    field.step()
    assert (field.orders(marine), field.orders(barracks)) == ([23, 16], [421])
    assert {1, 16, 23, 380} <= set(field.abilities(marine))
    assert A.EFFECT_STIM.value not in field.abilities(marine)


def test_a_battlecruiser_obeys_the_common_move_and_shows_its_own(field):
    cruiser = field.create(U.BATTLECRUISER, (10, 10))
    field.order(cruiser, A.MOVE_MOVE, (30, 10))
    field.step()
    assert field.orders(cruiser) == [A.MOVE_BATTLECRUISER.value]


def test_a_patrol_goes_back_and_forth_and_hold_position_does_not_chase(field):
    patroller, holder = field.create(U.MARINE, (10, 10)), field.create(U.MARINE, (10, 40))
    field.order(patroller, A.PATROL, (16, 10))
    field.order(holder, A.HOLDPOSITION)
    field.create(U.MEDIVAC, (16.4, 40), 2)
    field.until(lambda: field.distance(patroller, (16, 10)) < 0.2)
    field.until(lambda: field.distance(patroller, (10, 10)) < 0.2)
    assert field.place(holder) == (10, 40)


def test_an_ability_that_is_not_modelled_is_refused_and_counted(melee):
    for _ in range(2):
        assert melee.order(melee.workers()[0], A.EFFECT_SPRAY, (9, 9)) == results.NotSupported
    assert melee.lobby.match.summary().unsupported == {"EFFECT_SPRAY": 2}
