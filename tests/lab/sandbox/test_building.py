import pytest
from s2clientprotocol import error_pb2 as results
from s2clientprotocol import raw_pb2 as raw
from sc2.ids.ability_id import AbilityId as A
from sc2.ids.unit_typeid import UnitTypeId as U


@pytest.fixture
def site(field):
    """An SCV at (10, 20), with money, supply and every requirement met."""
    field.cheat("all_resources", "tech_tree", "food")
    field.scv = field.create(U.SCV, (10, 20))
    return field


def start_depot(site):
    site.order(site.scv, A.TERRANBUILD_SUPPLYDEPOT, (20, 20))
    site.until(lambda: any(unit.tag for unit in site.units(U.SUPPLYDEPOT)))
    return site.units(U.SUPPLYDEPOT)[0]


def with_add_on(site, ability):
    barracks = site.create(U.BARRACKS, (30.5, 30.5))
    site.order(barracks, ability)
    site.step(802)
    return barracks


def test_a_building_is_paid_for_when_ordered_and_refunded_if_the_order_is_replaced(site):
    site.order(site.scv, A.TERRANBUILD_BARRACKS, (50, 20))
    site.step()
    assert site.player().minerals == 4900
    site.order(site.scv, A.MOVE, (50, 20))
    site.step()
    assert site.player().minerals == 5050


def test_an_ordered_building_is_a_placeholder_with_no_tag_or_health(site):
    site.order(site.scv, A.TERRANBUILD_BARRACKS, (50, 20))
    site.step()
    (ghost,) = site.units(U.BARRACKS)
    assert (ghost.display_type, ghost.tag, ghost.health) == (raw.Placeholder, 0, 0)


def test_a_structure_starts_at_a_tenth_and_its_builder_keeps_the_order(site):
    depot = start_depot(site)
    assert depot.health == pytest.approx(40, abs=1)
    (order,) = site.unit(site.scv).orders
    assert (order.ability_id, order.target_world_space_pos.x) == (319, depot.pos.x)
    assert site.until(lambda: site.unit(depot.tag).build_progress == 1) == 480
    assert site.unit(depot.tag).health == 400


def test_an_abandoned_structure_waits_until_it_is_resumed(site):
    depot = start_depot(site).tag
    site.order(site.scv, A.HALT)
    site.step(100)
    assert site.unit(depot).build_progress < 0.01
    site.order(site.scv, A.SMART, depot)
    site.step(490)
    assert site.unit(depot).build_progress == 1


def test_cancelling_a_structure_refunds_three_quarters(site):
    site.order(start_depot(site).tag, A.CANCEL)
    site.step()
    assert (site.player().minerals, site.units(U.SUPPLYDEPOT)) == (5025, [])


@pytest.mark.parametrize("listed", [True, False])
def test_a_refinery_is_ordered_by_the_geysers_tag(scene, layout, listed):
    game = scene(layout, lists_covered_geysers=listed)
    game.rich()
    geyser, scv = game.nearest("vespene_contents"), game.workers()[0]
    at = (geyser.pos.x, geyser.pos.y)
    assert game.order(scv, A.TERRANBUILD_REFINERY, at) == results.MustTargetUnit
    game.order(scv, A.TERRANBUILD_REFINERY, geyser.tag)
    game.step(200)
    assert [(unit.pos.x, unit.pos.y) for unit in game.units(U.REFINERY)] == [at]
    assert (game.unit(geyser.tag) is not None) == listed


def test_a_refinery_order_may_do_nothing(scene, layout):
    game = scene(layout, lost_refinery_orders=1.0)
    game.rich()
    geyser = game.nearest("vespene_contents").tag
    assert game.order(game.workers()[0], A.TERRANBUILD_REFINERY, geyser) == results.Success
    game.step(200)
    assert (game.units(U.REFINERY), game.errors()) == ([], [])


def test_a_rich_geyser_gives_a_rich_refinery(site):
    site.create_many(U.RICHVESPENEGEYSER, (15.5, 20.5), 1)
    site.order(site.scv, A.TERRANBUILD_REFINERY, site.units(U.RICHVESPENEGEYSER)[0].tag)
    site.step(100)
    assert len(site.units(U.REFINERYRICH)) == 1


@pytest.mark.parametrize(
    ("blocker", "owner", "watched", "allowed"),
    [
        (U.MARINE, 1, True, True),
        (U.ZEALOT, 2, False, True),
        (U.SUPPLYDEPOT, 2, False, True),
        (U.DARKTEMPLAR, 2, True, True),
        (U.ZERGLINGBURROWED, 2, True, True),
        (U.ZEALOT, 2, True, False),
        (U.SUPPLYDEPOTLOWERED, 2, True, False),
        (U.SIEGETANKSIEGED, 1, True, False),
        (U.HATCHERY, 2, True, False),
    ],
)
def test_placement_queries_know_only_what_the_player_sees(field, blocker, owner, watched, allowed):
    field.create(blocker, (45, 40) if blocker == U.HATCHERY else (40, 40), owner)
    if watched:
        field.create(U.MEDIVAC, (40, 40))
    field.step(200)
    assert field.can_place(A.TERRANBUILD_BARRACKS, (40.5, 40.5)) == allowed


def test_building_on_a_burrowed_enemy_fails_late(site):
    site.create(U.ZERGLINGBURROWED, (20, 20), 2)
    assert site.order(site.scv, A.TERRANBUILD_SUPPLYDEPOT, (20, 20)) == results.Success
    site.until(site.errors)
    assert site.errors() == [results.CantBuildLocationInvalid]


def test_odd_footprints_centre_on_halves_and_even_ones_on_whole_numbers(site):
    site.order(site.scv, A.TERRANBUILD_BARRACKS, (20.2, 20.9))
    site.order(site.scv, A.TERRANBUILD_SUPPLYDEPOT, (30.2, 20.9), queued=True)
    site.step()
    places = [(unit.pos.x, unit.pos.y) for unit in site.units(U.BARRACKS, U.SUPPLYDEPOT)]
    assert places == [(20.5, 20.5), (30, 21)]


def test_a_town_hall_keeps_three_cells_from_resources(site):
    site.create_many(U.MINERALFIELD, (30, 30.5), 1)
    assert site.can_place(A.TERRANBUILD_COMMANDCENTER, (36.5, 30.5))
    assert not site.can_place(A.TERRANBUILD_COMMANDCENTER, (35.5, 30.5))
    assert site.can_place(A.TERRANBUILD_BARRACKS, (33.5, 30.5))


@pytest.mark.parametrize("early", [True, False])
def test_an_add_on_is_built_beside_its_parent_and_disables_it(scene, early):
    game = scene(tags_unfinished_add_ons=early)
    game.cheat("all_resources", "food")
    barracks = game.create(U.BARRACKS, (30.5, 30.5))
    assert game.can_place(A.TERRANBUILD_SUPPLYDEPOT, (33, 30))
    game.order(barracks, A.BUILD_TECHLAB)
    game.step(10)
    (lab,) = game.units(U.BARRACKSTECHLAB)
    assert (lab.pos.x, lab.pos.y) == (33, 30)
    assert game.unit(barracks).add_on_tag == (lab.tag if early else 0)
    assert game.order(barracks, A.BARRACKSTRAIN_MARINE) == results.NotSupported
    game.step(391)
    assert game.order(barracks, A.BARRACKSTRAIN_MARAUDER) == results.Success


def test_an_add_on_needs_an_idle_parent_and_no_sieged_tank_in_its_place(site):
    busy, blocked = site.create(U.BARRACKS, (30.5, 30.5)), site.create(U.BARRACKS, (30.5, 40.5))
    site.order(busy, A.BARRACKSTRAIN_MARINE)
    site.create(U.SIEGETANKSIEGED, (33.5, 40))
    assert site.order(busy, A.BUILD_REACTOR) == results.NotSupported
    assert site.order(blocked, A.BUILD_REACTOR) == results.CantFindPlacementLocation


def test_an_add_on_ordered_at_a_point_flies_the_building_there(site):
    barracks = site.create(U.BARRACKS, (30.5, 30.5))
    site.order(barracks, A.BUILD_REACTOR, (30.5, 36.5))
    site.step(60)
    assert site.type_of(barracks) == U.BARRACKSFLYING
    site.step(200)
    assert [(unit.pos.x, unit.pos.y) for unit in site.units(U.BARRACKSREACTOR)] == [(33, 36)]


def test_a_barracks_cannot_lift_while_its_add_on_researches(site):
    barracks = with_add_on(site, A.BUILD_TECHLAB)
    assert site.order(barracks, A.BARRACKSTECHLABRESEARCH_STIMPACK) == results.NotSupported
    site.order(site.unit(barracks).add_on_tag, A.BARRACKSTECHLABRESEARCH_STIMPACK)
    site.step()
    assert site.order(barracks, A.LIFT) == results.NotSupported


def test_a_detached_add_on_is_plain_until_another_structure_lands_by_it(site):
    barracks, factory = with_add_on(site, A.BUILD_REACTOR), site.create(U.FACTORYFLYING, (30, 36))
    reactor = site.unit(barracks).add_on_tag
    site.order(barracks, A.LIFT)
    site.order(barracks, A.MOVE, (20, 30), queued=True)
    site.step(40)
    assert site.type_of(reactor) == U.REACTOR
    site.order(factory, A.LAND, (30.5, 30.5))
    site.step(200)
    assert (site.type_of(reactor), site.unit(factory).add_on_tag) == (U.FACTORYREACTOR, reactor)


def test_a_reactor_queues_eight_and_runs_two(site):
    barracks = with_add_on(site, A.BUILD_REACTOR)
    for _ in range(9):
        site.order(barracks, A.BARRACKSTRAIN_MARINE)
    site.step(10)
    assert [order.progress > 0 for order in site.unit(barracks).orders] == [True] * 2 + [False] * 6
    site.step(390)
    assert len(site.units(U.MARINE)) == 2


def test_money_is_taken_at_queueing_and_supply_at_the_start(melee):
    melee.rich()
    hall = melee.hall().tag
    for _ in range(4):
        melee.order(hall, A.COMMANDCENTERTRAIN_SCV)
    melee.step()
    assert (melee.player().minerals, melee.player().food_used) == (4850, 13)
    melee.step(1200)
    assert melee.player().food_used == 15
    assert [order.progress for order in melee.unit(hall).orders] == [0]
    melee.create(U.SUPPLYDEPOT, melee.place(hall))
    melee.step(5)
    assert melee.player().food_used == 16


def test_a_queued_unit_finishes_one_loop_under_its_nominal_time(site):
    hall = site.create(U.COMMANDCENTER, (30.5, 30.5))
    for _ in range(2):
        site.order(hall, A.COMMANDCENTERTRAIN_SCV)
    assert [site.until(lambda n=n: len(site.workers()) == n) for n in (2, 3)] == [272, 271]


@pytest.mark.parametrize(("parks", "result"), [(False, results.NotEnoughFood), (True, 1)])
def test_a_blocked_order_on_an_empty_queue_is_refused_or_parked(scene, parks, result):
    game = scene(parks_when_supply_blocked=parks)
    barracks = game.create(U.BARRACKS, (30, 30))
    assert game.order(barracks, A.BARRACKSTRAIN_MARINE) == result
    game.step(20)
    assert [order.progress for order in game.unit(barracks).orders] == [0] * parks


def test_an_orbital_needs_an_empty_queue_and_changes_type_at_the_end(site):
    hall = site.create(U.COMMANDCENTER, (30.5, 30.5))
    site.order(hall, A.COMMANDCENTERTRAIN_SCV)
    site.step()
    assert site.order(hall, A.UPGRADETOORBITAL_ORBITALCOMMAND) == results.NotSupported
    site.order(hall, A.CANCEL_LAST)
    site.step()
    site.order(hall, A.UPGRADETOORBITAL_ORBITALCOMMAND)
    site.step(559)
    assert site.type_of(hall) == U.COMMANDCENTER
    assert site.order(hall, A.COMMANDCENTERTRAIN_SCV) == results.NotSupported
    site.step()
    assert (site.type_of(hall), site.player().minerals) == (U.ORBITALCOMMAND, 4900)


def test_an_orbital_needs_an_empty_hold(site):
    hall = site.create(U.COMMANDCENTER, (15.5, 20.5))
    site.order(hall, A.LOADALL)
    site.step(60)
    assert site.order(hall, A.UPGRADETOORBITAL_ORBITALCOMMAND) == results.NotWhileOccupied


def test_lifting_changes_the_type_and_resets_the_rally_point(site):
    barracks = site.create(U.BARRACKS, (30.5, 30.5))
    site.order(barracks, A.SMART, (40, 40))
    site.order(barracks, A.LIFT)
    site.step(33)
    assert site.type_of(barracks) == U.BARRACKSFLYING
    assert site.order(barracks, A.LAND, (1, 1)) == results.CantLandLocationInvalid
    site.order(barracks, A.LAND, (30.5, 30.5))
    site.step(40)
    assert site.type_of(barracks) == U.BARRACKS
    assert not site.unit(barracks).rally_targets


def test_raising_a_depot_pushes_friends_off_and_fails_under_an_enemy(field):
    depots = [field.create(U.SUPPLYDEPOTLOWERED, (x, 20)) for x in (10, 50)]
    friend = field.create(U.MARINE, (10, 20))
    field.create(U.PROBE, (50, 20), 2)
    for depot in depots:
        field.order(depot, A.MORPH_SUPPLYDEPOT_RAISE)
    assert field.until(lambda: field.errors()) == 1
    assert field.until(lambda: field.type_of(depots[0]) == U.SUPPLYDEPOT) == 20
    assert field.distance(friend, (10, 20)) > 1.3
    assert field.type_of(depots[1]) == U.SUPPLYDEPOTLOWERED


def test_units_come_out_on_the_rally_side(site):
    barracks = site.create(U.BARRACKS, (30.5, 30.5))
    site.order(barracks, A.RALLY_UNITS, (30.5, 50))
    site.order(barracks, A.BARRACKSTRAIN_MARINE)
    site.step(400)
    assert 32 < site.units(U.MARINE)[0].pos.y < 33


def test_a_terran_structure_under_a_third_burns_down(field):
    burning, sound = field.create_many(U.SUPPLYDEPOT, (20, 20), 2)
    field.set(sound, life=140)
    field.set(burning, life=100)
    field.step(159)
    assert [field.unit(tag).health for tag in (burning, sound)] == pytest.approx([70, 140])


def test_a_full_repair_costs_a_quarter_and_an_unfinished_structure_cannot_be_repaired(site):
    tank = site.create(U.SIEGETANK, (12, 20))
    site.set(tank, life=1)
    site.order(site.scv, A.EFFECT_REPAIR, tank)
    site.step(740)
    assert site.lost(tank, by=1) == 0
    assert (site.player().minerals, site.player().vespene) == (5012, 4968)
    assert site.order(site.scv, A.EFFECT_REPAIR, start_depot(site).tag) != results.Success
