import pytest
from s2clientprotocol import error_pb2 as results
from sc2.ids.ability_id import AbilityId as A
from sc2.ids.unit_typeid import UnitTypeId as U


@pytest.mark.parametrize("early", [False, True])
def test_a_tanks_type_flips_at_either_end_of_its_morph(scene, early):
    game = scene(type_flips_early=early)
    tank = game.create(U.SIEGETANK, (20, 20))
    game.order(tank, A.SIEGEMODE_SIEGEMODE)
    depot = game.create(U.SUPPLYDEPOT, (26, 20), 2)
    assert (game.type_of(tank) == U.SIEGETANKSIEGED, game.orders(tank)) == (early, [388])
    assert 64 <= game.until(lambda: game.orders(tank) != [388]) <= 72
    assert (game.type_of(tank), game.lost(depot)) == (U.SIEGETANKSIEGED, 0)
    game.order(tank, A.UNSIEGE_UNSIEGE)
    game.step()
    assert 56 <= game.until(lambda: game.orders(tank) != [390]) <= 64


@pytest.mark.parametrize("defers", [False, True])
def test_an_order_during_a_morph_is_refused_or_deferred(scene, defers):
    game = scene(defers_during_morph=defers)
    tank = game.create(U.SIEGETANKSIEGED, (20, 20))
    game.order(tank, A.UNSIEGE_UNSIEGE)
    game.step(10)
    assert (game.order(tank, A.MOVE, (30, 20)) == results.Success) == defers
    game.step(40)
    assert game.place(tank) == (20, 20)
    game.step(40)
    assert (game.place(tank)[0] > 20) == defers


def test_a_sieged_tank_cannot_move_or_be_pushed(field):
    tank, marines = (
        field.create(U.SIEGETANKSIEGED, (20, 20)),
        field.create_many(U.MARINE, (14, 20), 8),
    )
    assert field.order(tank, A.MOVE, (30, 20)) == results.NotSupported
    assert set(field.abilities(tank)) == {1, 4, 23, 390}
    field.order(marines, A.MOVE, (30, 20))
    field.step(200)
    assert field.place(tank) == (20, 20)
    assert all(field.distance(marine, (30, 20)) < 3 for marine in marines)


@pytest.mark.parametrize("attack_moved", [False, True])
def test_a_sieged_tank_keeps_a_building_target_after_an_attack_move(field, attack_moved):
    tank = field.create(U.SIEGETANKSIEGED, (20, 20))
    hall = field.create(U.COMMANDCENTER, (28.5, 20.5), 2)
    if attack_moved:
        field.order(tank, A.ATTACK, (40, 20))
    field.step(20)
    thor = field.create(U.THOR, (20, 30), 2)
    field.order(thor, A.HOLDPOSITION, by=2)
    field.step(60)
    assert field.unit(tank).engaged_target_tag == (hall if attack_moved else thor)


def test_a_sieged_tank_needs_a_spotter_for_its_full_range_and_has_a_blind_spot(field):
    field.create(U.SIEGETANKSIEGED, (20, 20))
    far, near = field.create(U.SWARMHOSTMP, (33.5, 20), 2), field.create(U.INFESTOR, (22, 20), 2)
    field.step(60)
    assert (field.lost(far), field.lost(near)) == (0, 0)
    field.create(U.MEDIVAC, (30, 20))
    field.until(lambda: field.lost(far))
    assert field.lost(far) == pytest.approx(69, abs=0.1)


def test_splash_falls_off_in_rings_and_hits_friends_at_once(field):
    target = field.create(U.ZERGLINGBURROWED, (30, 20), 2)
    spots = [(30, 20.8), (30, 18.9), (31.6, 20), (28.2, 20)]
    friends = [field.create(U.DRONEBURROWED, spot) for spot in spots]
    field.create(U.RAVEN, (26, 20))
    field.create(U.SIEGETANKSIEGED, (20, 20))
    field.until(lambda: field.unit(target) is None)
    assert field.unit(friends[0]) is None
    assert [round(field.lost(tag, by=1)) for tag in friends[1:]] == [20, 10, 0]


@pytest.mark.parametrize(
    ("target", "bursts"), [(U.SUPPLYDEPOT, False), (U.SUPPLYDEPOTLOWERED, True)]
)
def test_a_shell_does_not_burst_on_a_large_target(field, target, bursts):
    depot, bystander = field.create(target, (30, 20), 2), field.create(U.SCV, (31.4, 20))
    field.create(U.SIEGETANKSIEGED, (20, 20))
    field.until(lambda: field.lost(depot))
    assert (field.lost(bystander, by=1) > 0) == bursts
