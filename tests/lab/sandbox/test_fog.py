import pytest
from s2clientprotocol import error_pb2 as results
from s2clientprotocol import raw_pb2 as raw
from sc2.data import Race
from sc2.ids.ability_id import AbilityId as A
from sc2.ids.effect_id import EffectId
from sc2.ids.unit_typeid import UnitTypeId as U

from lab.sandbox.engine.variants import LADDER_BUILD, RETAIL_BUILD
from lab.sandbox.maps import Neutral
from lab.sandbox.stage import open_field

PATCH = Neutral(U.MINERALFIELD.value, 40, 40.5, 1.125, 1800)


def glimpse(game, at):
    game.kill(game.create(U.MEDIVAC, at))


def test_a_fogged_resource_is_a_snapshot_with_another_tag_and_no_contents(scene):
    game = scene(open_field(64, [PATCH]))
    (snapshot,) = game.units(U.MINERALFIELD)
    assert (snapshot.display_type, snapshot.mineral_contents, snapshot.health) == (
        raw.Snapshot,
        0,
        0,
    )
    game.create(U.MEDIVAC, (40, 40))
    (seen,) = game.units(U.MINERALFIELD)
    assert (seen.display_type, seen.mineral_contents) == (raw.Visible, 1800)
    assert 4.2e9 < seen.tag < 4.4e9 and 8.5e9 < snapshot.tag < 8.9e9


def test_a_fogged_structure_lingers_until_its_place_is_seen_again(field):
    depot, probe = field.create(U.SUPPLYDEPOT, (40, 40), 2), field.create(U.PROBE, (43, 40), 2)
    glimpse(field, (40, 40))
    field.kill(depot)
    (snapshot,) = field.units(owner=2)
    assert (snapshot.display_type, snapshot.health_max) == (raw.Snapshot, 0)
    assert snapshot.tag not in (depot, probe) and not snapshot.HasField("is_flying")
    field.create(U.MEDIVAC, (40, 40))
    assert [unit.tag for unit in field.units(owner=2)] == [probe]


@pytest.mark.parametrize("morphed", [False, True])
def test_an_attack_on_a_snapshot_is_lost_if_the_structure_has_morphed(field, morphed):
    depot, marine = field.create(U.SUPPLYDEPOT, (40, 40), 2), field.create(U.MARINE, (20, 40))
    glimpse(field, (40, 40))
    if morphed:
        field.order(depot, A.MORPH_SUPPLYDEPOT_LOWER, by=2)
        field.step(30)
    assert field.order(marine, A.ATTACK, depot) == results.MustTargetVisibleUnit
    assert field.order(marine, A.ATTACK, field.units(owner=2)[0].tag) == results.Success
    field.step(200)
    assert (field.lost(depot) == 0) == morphed


def test_the_pathing_grid_omits_what_has_not_been_seen(scene):
    game = scene(open_field(64, [PATCH]))
    game.create(U.COMMANDCENTER, (10.5, 10.5))
    game.create(U.COMMANDCENTER, (50.5, 10.5), 2)
    grid = game.grid("pathing_grid")
    assert (grid[8:13, 8:13].sum(), grid[8, 8], grid[10, 50], grid[40, 40]) == (4, 1, 1, 1)
    game.create(U.MEDIVAC, (40, 40))
    assert list(game.grid("pathing_grid")[40, 38:42]) == [1, 0, 0, 1]


def test_the_placement_grid_is_terrain_only(melee):
    grid = melee.grid("placement_grid")
    for unit in (melee.hall(), melee.nearest("mineral_contents")):
        assert grid[int(unit.pos.y), int(unit.pos.x)] == 1


def test_cells_are_unexplored_then_visible_then_fogged(field):
    assert field.grid("visibility")[40, 40] == 0
    medivac = field.create(U.MEDIVAC, (40, 40))
    assert field.grid("visibility")[40, 40] == 2
    field.kill(medivac)
    assert field.grid("visibility")[40, 40] == 1


@pytest.mark.parametrize("lenient", [False, True])
def test_a_path_query_gives_zero_where_there_is_no_path(scene, walled, lenient):
    assert scene(walled(0)).path((10, 10), (50, 10)) == 0
    game = scene(walled(2), paths_into_structures=lenient)
    game.create(U.BARRACKS, (10.5, 40.5))
    assert game.path((10, 10), (20, 10)) == pytest.approx(10, abs=0.2)
    assert game.path((12, 10), (52, 10)) == pytest.approx(57.5, rel=0.04)
    assert (game.path((10, 10), (10.5, 40.5)) > 0) == lenient


@pytest.mark.parametrize(
    ("build", "shown"), [(RETAIL_BUILD, raw.Snapshot), (LADDER_BUILD, raw.Visible)]
)
def test_an_attacker_on_high_ground_shows_but_cannot_be_targeted(scene, walled, build, shown):
    game = scene(walled(0, high_side=True), base_build=build)
    low = game.create(U.MARAUDER, (30, 20))
    high = game.create(U.MARINE, (34, 20), 2)
    game.until(lambda: game.lost(low, by=1))
    assert game.ask(ping={}).ping.base_build == build
    assert (game.unit(high).display_type, game.grid("visibility")[20, 34]) == (shown, 0)
    assert game.order(low, A.ATTACK, high) == results.MustTargetVisibleUnit
    game.create(U.MEDIVAC, (28, 20))
    assert game.order(low, A.ATTACK, high) == results.Success


def test_undetected_units_are_hidden_or_absent_until_scanned(field):
    orbital, marine = field.create(U.ORBITALCOMMAND, (10, 10)), field.create(U.MARINE, (40, 40))
    observer, ling = (
        field.create(U.OBSERVER, (42, 40), 2),
        field.create(U.ZERGLINGBURROWED, (40, 43), 2),
    )
    hidden = field.unit(observer)
    assert (hidden.display_type, hidden.cloak, hidden.health) == (raw.Hidden, raw.Cloaked, 0)
    assert field.unit(ling) is None
    assert field.order(marine, A.ATTACK, observer) == results.MustTargetVisibleUnit
    field.order(orbital, A.SCANNERSWEEP_SCAN, (40, 40))
    field.step()
    assert [field.unit(tag).cloak for tag in (observer, ling)] == [raw.CloakedDetected] * 2
    assert field.until(lambda: not field.effects()) == 195


def test_enemies_show_upgrade_levels_but_no_orders_cooldown_or_cargo(field):
    field.cheat("upgrade", by=2)
    field.create(U.SUPPLYDEPOT, (20, 20))
    marine, medivac = field.create(U.MARINE, (24, 20), 2), field.create(U.MEDIVAC, (24, 22), 2)
    field.step(8)
    own, seen = field.unit(marine, by=2), field.unit(marine)
    assert own.orders and own.weapon_cooldown and own.engaged_target_tag
    assert not (seen.orders or seen.weapon_cooldown or seen.engaged_target_tag)
    assert (seen.attack_upgrade_level, seen.armor_upgrade_level) == (1, 1)
    assert not field.unit(medivac).HasField("cargo_space_max")


def test_a_hallucination_is_flagged_only_once_detected_and_does_no_harm(field):
    depot, sentry = field.create(U.SUPPLYDEPOT, (30, 20)), field.create(U.SENTRY, (20, 20), 2)
    field.set(sentry, energy=200)
    field.order(sentry, A.HALLUCINATION_COLOSSUS, by=2)
    field.step(100)
    assert [unit.is_hallucination for unit in field.units(U.COLOSSUS)] == [False]
    assert field.lost(depot, by=1) == 0
    field.create(U.RAVEN, (28, 20))
    assert [unit.is_hallucination for unit in field.units(U.COLOSSUS)] == [True]


def test_a_bile_leaves_the_effects_before_it_lands(field):
    ravager, medivac = field.create(U.RAVAGER, (20, 20), 2), field.create(U.MEDIVAC, (26, 20))
    field.order(ravager, A.EFFECT_CORROSIVEBILE, (26, 20), by=2)
    field.until(lambda: EffectId.RAVAGERCORROSIVEBILECP.value in field.effects())
    field.until(lambda: not field.effects())
    assert field.until(lambda: field.lost(medivac, by=1) == 60) > 0


def test_larvae_are_listed_as_enemy_units(field):
    field.create(U.MEDIVAC, (20, 20))
    field.create(U.HATCHERY, (20, 20), 2)
    assert [unit.alliance for unit in field.units(U.LARVA)] == [raw.Enemy]


def test_start_locations_leave_out_ones_own_and_a_random_race_is_withheld(scene, layout):
    game = scene(layout, races=(Race.Terran, Race.Random))
    info = game.ask(game_info={}).game_info
    assert [(point.x, point.y) for point in info.start_raw.start_locations] == [layout.starts[1]]
    assert [player.race_actual for player in info.player_info] == [Race.Terran.value, 0]
    assert info.player_info[1].race_requested == Race.Random.value


@pytest.mark.parametrize("reported", [False, True])
def test_a_death_in_the_fog_may_not_be_reported(scene, reported):
    game = scene(reports_deaths_in_fog=reported)
    marine = game.create(U.MARINE, (40, 40), 2)
    game.kill(marine)
    deaths = [list(game.observe(by).observation.raw_data.event.dead_units) for by in (1, 2)]
    assert deaths == [[marine] * reported, [marine]]


def test_a_watchtower_gives_sight_to_whoever_alone_stands_at_it(scene):
    game = scene(open_field(64, [Neutral(U.XELNAGATOWER.value, 20, 20, 1.125)]))
    far = game.create(U.PROBE, (40, 20), 2)
    game.create(U.SCV, (22, 20))
    assert game.unit(far)
    game.create(U.PROBE, (18, 20), 2)
    assert not game.unit(far)


def test_a_sensor_tower_shows_blips(field):
    field.create(U.SENSORTOWER, (20.5, 20.5))
    field.create(U.MARINE, (38, 20), 2)
    assert [(unit.pos.x, unit.tag) for unit in field.units() if unit.is_blip] == [(38, 0)]
