import pytest
from s2clientprotocol import error_pb2 as results
from sc2.ids.ability_id import AbilityId as A
from sc2.ids.buff_id import BuffId
from sc2.ids.unit_typeid import UnitTypeId as U


def test_a_gateway_needs_power_to_be_placed_and_to_work(arena):
    pylon, gateway = arena.create(U.PYLON, (20, 20)), arena.create(U.GATEWAY, (24.5, 20.5))
    assert [arena.can_place(A.PROTOSSBUILD_GATEWAY, (20.5, y)) for y in (25.5, 28.5)] == [
        True,
        False,
    ]
    arena.order(gateway, A.GATEWAYTRAIN_ZEALOT)
    arena.step(10)
    assert arena.unit(gateway).is_powered
    arena.kill(pylon)
    arena.step(700)
    assert not arena.unit(gateway).is_powered and not arena.units(U.ZEALOT)


def test_a_probe_leaves_what_it_starts(arena):
    probe = arena.create(U.PROBE, (18, 20))
    arena.order(probe, A.PROTOSSBUILD_PYLON, (20, 20))
    arena.step(30)
    assert arena.orders(probe) == []
    arena.step(400)
    assert len(arena.observe().observation.raw_data.player.power_sources) == 1


@pytest.mark.parametrize(("at", "loops"), [((20, 24), 80), ((50, 54), 256)])
def test_a_warp_in_is_fast_only_near_a_gate_and_starts_a_cooldown(arena, at, loops):
    for spot in ((20, 20), (50, 50)):
        arena.create(U.PYLON, spot)
    gate = arena.create(U.GATEWAY, (24.5, 20.5))
    arena.cheat("upgrade")
    arena.step(180)
    assert arena.order(gate, A.WARPGATETRAIN_STALKER, (35, 35)) != results.Success
    arena.order(gate, A.WARPGATETRAIN_STALKER, at)
    assert arena.until(lambda: any(u.build_progress == 1 for u in arena.units(U.STALKER))) == loops
    assert A.WARPGATETRAIN_STALKER.value not in arena.abilities(gate)
    arena.step(512 - loops)
    assert A.WARPGATETRAIN_STALKER.value in arena.abilities(gate)


def test_chrono_boost_makes_production_half_as_fast_again(arena):
    nexus = arena.create(U.NEXUS, (20.5, 20.5))
    arena.order(nexus, A.NEXUSTRAIN_PROBE)
    arena.order(nexus, A.EFFECT_CHRONOBOOSTENERGYCOST, nexus)
    assert arena.until(arena.workers) == 182


def test_shields_go_first_and_return_after_a_rest_or_from_a_battery(field):
    prism, marine = field.create(U.WARPPRISM, (20, 20)), field.create(U.MARINE, (24, 20), 2)
    field.until(lambda: field.lost(prism, by=1) >= 24)
    field.kill(marine)
    assert (field.unit(prism).health, field.unit(prism).shield) == (80, 76)
    assert field.until(lambda: field.unit(prism).shield > 76) == 159
    field.create(U.PYLON, (20, 26))
    field.create(U.SHIELDBATTERY, (20, 23))
    field.step(20)
    assert field.unit(prism).shield == 100


def test_a_stalker_blinks_eight_cells_across_a_wall(scene, walled):
    game = scene(walled(0))
    game.cheat("tech_tree")
    stalker = game.create(U.STALKER, (28, 20))
    game.order(stalker, A.EFFECT_BLINK, (50, 20))
    game.step(2)
    assert game.place(stalker) == (36, 20)
    assert game.order(stalker, A.EFFECT_BLINK, (50, 20)) == results.Cooldown


def test_a_zealot_charges_the_last_stretch(field):
    field.cheat("upgrade")
    zealot = field.create(U.ZEALOT, (20, 20))
    field.order(zealot, A.ATTACK, field.create(U.SUPPLYDEPOT, (28, 20), 2))
    assert field.until(lambda: BuffId.CHARGING.value in field.unit(zealot).buff_ids) > 5


def test_two_templar_merge_into_an_archon(field):
    templar = [field.create(U.HIGHTEMPLAR, (20, 20)), field.create(U.DARKTEMPLAR, (25, 20))]
    field.order(templar, A.MORPH_ARCHON)
    field.step(240)
    assert [(U(u.unit_type), u.build_progress) for u in field.units()] == [(U.ARCHON, 1)]


def test_a_carrier_fills_its_hangar_and_fights_with_it(arena):
    carrier = arena.create(U.CARRIER, (20, 20))
    arena.step(900)
    assert (arena.units(U.INTERCEPTOR), arena.player().minerals) == ([], 5050 - 4 * 15)
    hall = arena.create(U.COMMANDCENTER, (29.5, 20.5), 2)
    arena.step(100)
    assert len(arena.units(U.INTERCEPTOR)) == 8 and arena.lost(hall) >= 128
    arena.kill(carrier)
    assert arena.units(U.INTERCEPTOR) == []


def test_a_force_field_closes_a_lane_for_a_while(scene, walled):
    game = scene(walled(3))
    game.order(game.create(U.SENTRY, (26, 31)), A.FORCEFIELD_FORCEFIELD, (31.5, 31.5))
    game.step(2)
    assert game.path((20, 31), (40, 31)) == 0
    game.step(240)
    assert game.path((20, 31), (40, 31)) > 0


def test_an_adept_follows_its_shade(field):
    adept = field.create(U.ADEPT, (20, 20))
    field.order(adept, A.ADEPTPHASESHIFT_ADEPTPHASESHIFT, (40, 20))
    field.step(159)
    assert field.place(adept) == (20, 20)
    field.step(3)
    assert field.distance(adept, (40, 20)) < 0.1


def test_an_oracle_fires_only_with_its_beam_on(field):
    oracle, scv = field.create(U.ORACLE, (20, 20)), field.create(U.SCV, (23, 20), 2)
    field.step(30)
    assert field.lost(scv) == 0
    field.order(oracle, A.BEHAVIOR_PULSARBEAMON)
    field.until(lambda: field.lost(scv))
    assert field.lost(scv) == 22
