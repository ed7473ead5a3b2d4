import pytest
from s2clientprotocol import error_pb2 as results
from sc2.data import Race
from sc2.ids.ability_id import AbilityId as A
from sc2.ids.unit_typeid import UnitTypeId as U


@pytest.fixture
def swarm(scene, layout):
    return scene(layout, races=(Race.Zerg, Race.Terran))


def larvae(game):
    return [unit.tag for unit in game.units(U.LARVA)]


def test_a_larva_becomes_an_egg_and_the_hatchery_replaces_it(swarm):
    assert (len(larvae(swarm)), swarm.player().food_cap) == (3, 14)
    swarm.order(larvae(swarm), A.LARVATRAIN_DRONE)
    swarm.step()
    assert (len(larvae(swarm)), len(swarm.units(U.EGG)), swarm.player().food_used) == (2, 1, 13)
    assert swarm.until(lambda: len(larvae(swarm)) == 3) == pytest.approx(240, abs=16)
    swarm.step(120)
    assert swarm.hall().assigned_harvesters == 13


def test_zerglings_hatch_in_pairs_for_fifty(swarm):
    swarm.cheat("tech_tree")
    swarm.order(larvae(swarm)[0], A.LARVATRAIN_ZERGLING)
    swarm.step()
    assert swarm.player().minerals == 0
    swarm.step(384)
    assert (len(swarm.units(U.ZERGLING)), swarm.player().food_used) == (2, 13)


def test_an_inject_adds_three_larvae(swarm):
    hall = swarm.hall().tag
    swarm.order(swarm.create(U.QUEEN, swarm.place(hall)), A.EFFECT_INJECTLARVA, hall)
    swarm.step(680)
    assert len(larvae(swarm)) == 6


def test_a_drone_becomes_a_structure_on_creep_and_comes_back_if_it_is_cancelled(arena):
    arena.create(U.HATCHERY, (20.5, 20.5))
    drone = arena.create(U.DRONE, (26, 20))
    arena.step(500)
    assert not arena.can_place(A.ZERGBUILD_SPAWNINGPOOL, (40.5, 20.5))
    arena.order(drone, A.ZERGBUILD_SPAWNINGPOOL, (27.5, 20.5))
    arena.step(30)
    assert (arena.workers(), arena.player().minerals) == ([], 4850)
    arena.order(arena.units(U.SPAWNINGPOOL)[0].tag, A.CANCEL)
    arena.step()
    assert (len(arena.workers()), arena.player().minerals) == (1, 5000)


def test_a_tumor_spreads_creep_once_and_the_creep_recedes_without_it(arena):
    first = arena.create(U.CREEPTUMORBURROWED, (20.5, 20.5))
    arena.step(400)
    assert arena.order(first, A.BUILD_CREEPTUMOR, (29, 20)) == results.Success
    arena.step(700)
    assert arena.grid("creep")[20, 37]
    assert arena.order(first, A.BUILD_CREEPTUMOR, (20, 25)) == results.NotSupported
    arena.kill(*(unit.tag for unit in arena.units(U.CREEPTUMORBURROWED)))
    arena.step(1500)
    assert not arena.grid("creep").any()


def test_zerglings_are_faster_on_creep_and_regenerate(arena):
    arena.create(U.CREEPTUMORBURROWED, (20.5, 20.5))
    arena.step(400)
    ling = arena.create(U.ZERGLING, (16, 23))
    arena.set(ling, life=10)
    arena.order(ling, A.MOVE, (40, 23))
    arena.step(16)
    assert arena.distance(ling, (16, 23)) == pytest.approx(2.953 * 1.3, abs=0.01)
    assert arena.unit(ling).health == pytest.approx(10.29, abs=0.01)


@pytest.mark.parametrize(
    ("source", "ability", "product", "price"),
    [
        (U.ZERGLING, A.MORPHTOBANELING_BANELING, U.BANELING, (25, 25)),
        (U.ROACH, A.MORPHTORAVAGER_RAVAGER, U.RAVAGER, (25, 75)),
        (U.HYDRALISK, A.MORPH_LURKER, U.LURKERMP, (50, 100)),
        (U.CORRUPTOR, A.MORPHTOBROODLORD_BROODLORD, U.BROODLORD, (150, 150)),
        (U.OVERLORD, A.MORPH_OVERSEER, U.OVERSEER, (50, 50)),
        (U.HATCHERY, A.UPGRADETOLAIR_LAIR, U.LAIR, (150, 100)),
    ],
)
def test_a_morph_costs_the_difference_and_keeps_the_tag(arena, source, ability, product, price):
    tag = arena.create(source, (20, 20))
    arena.order(tag, ability)
    arena.step(1281)
    assert arena.type_of(tag) == product
    assert (5050 - arena.player().minerals, 5000 - arena.player().vespene) == price


@pytest.mark.parametrize("shot_down", [False, True])
def test_a_baneling_bursts_when_it_attacks_or_is_killed(field, shot_down):
    workers = field.create_many(U.SCV, (22, 20), 3, 2)
    baneling = field.create(U.BANELING, (20.5, 20))
    if shot_down:
        field.order(baneling, A.MOVE, (20.5, 20.4))
        field.order(baneling, A.HOLDPOSITION, queued=True)
        field.create(U.SIEGETANKSIEGED, (12, 20), 2)
    field.until(lambda: field.unit(baneling) is None)
    field.step()
    assert max(field.lost(tag) for tag in workers if field.unit(tag, 2)) >= 35


def test_a_lurker_hits_everything_in_a_line_and_only_when_burrowed(field):
    in_line = [field.create(U.SWARMHOSTMP, (x, 20), 2) for x in (24, 27)]
    aside, lurker = field.create(U.SWARMHOSTMP, (26, 24), 2), field.create(U.LURKERMP, (20, 20))
    field.order(lurker, A.BURROWDOWN)
    assert field.until(lambda: field.lost(in_line[0])) > 40
    assert [round(field.lost(tag)) for tag in (*in_line, aside)] == [29, 29, 0]


def test_a_brood_lord_throws_broodlings_that_expire(field):
    depot, lord = field.create(U.SUPPLYDEPOT, (29, 20), 2), field.create(U.BROODLORD, (20, 20))
    field.until(lambda: field.units(U.BROODLING))
    field.kill(lord)
    field.step(100)
    assert field.lost(depot) > 25 and not field.units(U.BROODLING)


def test_locusts_fly_in_and_land_to_fight(arena):
    depot = arena.create(U.SUPPLYDEPOT, (34, 20), 2)
    arena.order(arena.create(U.SWARMHOSTMP, (20, 20)), A.EFFECT_SPAWNLOCUSTS, (34, 20))
    arena.step(200)
    assert len(arena.units(U.LOCUSTMP)) == 2 and arena.lost(depot) > 50


def test_a_nydus_worm_lets_out_what_went_into_the_network(arena):
    network, ling = arena.create(U.NYDUSNETWORK, (10.5, 10.5)), arena.create(U.ZERGLING, (14, 10))
    arena.order(network, A.BUILD_NYDUSWORM, (50, 50))
    arena.order(ling, A.SMART, network)
    arena.step(330)
    arena.order(arena.units(U.NYDUSCANAL)[0].tag, A.UNLOADALL)
    arena.step(2)
    assert arena.distance(ling, (50, 50)) < 3


def test_a_neural_parasite_lends_a_unit_for_a_while(arena):
    infestor, medivac = arena.create(U.INFESTOR, (20, 20)), arena.create(U.MEDIVAC, (25, 20), 2)
    arena.set(infestor, energy=200)
    arena.order(infestor, A.NEURALPARASITE_NEURALPARASITE, medivac)
    arena.step(10)
    assert arena.unit(medivac).owner == 1
    arena.step(240)
    assert arena.unit(medivac).owner == 2
