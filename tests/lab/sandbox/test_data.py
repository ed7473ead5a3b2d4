import pytest
from s2clientprotocol import error_pb2 as results
from sc2.game_data import GameData
from sc2.ids.ability_id import AbilityId as A
from sc2.ids.unit_typeid import UnitTypeId as U
from sc2.ids.upgrade_id import UpgradeId

from bot.rules.catalogue import standard
from lab.bench import first_frame, game_data


@pytest.fixture
def units(field):
    return {U(unit.unit_id): unit for unit in field.ask(data={}).data.units}


def test_speeds_and_periods_are_in_normal_seconds_and_times_in_loops(field, units):
    facts = units[U.MARINE]
    assert (facts.movement_speed, facts.build_time) == (2.25, 400)
    assert facts.weapons[0].speed == pytest.approx(0.861, abs=0.001)
    marine = field.create(U.MARINE, (10, 10))
    field.order(marine, A.MOVE, (50, 10))
    field.step(32)
    assert field.distance(marine, (10, 10)) == pytest.approx(4.5)
    field.order(marine, A.ATTACK, field.create(U.SUPPLYDEPOT, (19, 10), 2))
    field.until(lambda: field.unit(marine).weapon_cooldown)
    assert 11 < field.unit(marine).weapon_cooldown < 16


@pytest.mark.parametrize(("between", "hits"), [(4.95, True), (5.05, False)])
def test_range_runs_from_edge_to_edge(field, between, hits):
    field.order(field.create(U.MARINE, (10, 10)), A.HOLDPOSITION)
    medivac = field.create(U.MEDIVAC, (10 + 0.375 + between + 0.75, 10), 2)
    field.step(20)
    assert (field.lost(medivac) > 0) == hits


def test_costs_are_cumulative(units):
    listed = (U.ORBITALCOMMAND, U.PLANETARYFORTRESS, U.SIEGETANKSIEGED, U.MULE, U.SPAWNINGPOOL)
    costs = [(units[unit].mineral_cost, units[unit].vespene_cost) for unit in listed]
    assert costs == [(550, 0), (550, 150), (150, 125), (50, 0), (250, 0)]
    assert (units[U.ZERGLING].mineral_cost, units[U.ZERGLING].food_required) == (25, 0.5)


@pytest.mark.parametrize("patched", [False, True])
def test_some_units_that_fight_list_no_weapon(scene, patched):
    units = scene(lists_patched_weapons=patched).ask(data={}).data.units
    armed = {U(unit.unit_id) for unit in units if unit.weapons}
    unlisted = {U.BUNKER, U.VOIDRAY, U.SENTRY, U.BANELING, U.CARRIER, U.WIDOWMINE, U.LURKERMP}
    assert armed.isdisjoint(unlisted | {U.DISRUPTOR, U.SWARMHOSTMP})
    assert (U.BATTLECRUISER in armed, U.ORACLE in armed) == (patched, patched)


def test_a_battlecruiser_reports_no_cooldown(field):
    cruiser, depot = (
        field.create(U.BATTLECRUISER, (10, 10)),
        field.create(U.SUPPLYDEPOT, (14, 10), 2),
    )
    for _ in range(30):
        field.step()
        assert field.unit(cruiser).weapon_cooldown == 0
    assert field.lost(depot) > 0


def test_the_listed_ability_for_armory_plating_does_not_work(field):
    field.rich()
    plating = UpgradeId.TERRANVEHICLEANDSHIPARMORSLEVEL1.value
    listed = GameData(field.ask(data={}).data).upgrades[plating].research_ability.exact_id
    armory = field.create(U.ARMORY, (20, 20))
    assert (listed.value, field.order(armory, listed)) == (2297, results.NotSupported)
    field.order(armory, A(864))
    field.step(2560)
    assert list(field.observe().observation.raw_data.player.upgrade_ids) == [plating]


def test_the_levels_of_an_upgrade_share_one_generic_ability(field):
    field.rich()
    field.create(U.ARMORY, (40, 40))
    bay, marine = field.create(U.ENGINEERINGBAY, (20, 20)), field.create(U.MARINE, (10, 10))
    for level, (ability, loops) in enumerate([(652, 2560), (653, 3040)], 1):
        field.order(bay, A.RESEARCH_TERRANINFANTRYWEAPONS)
        field.step()
        assert field.orders(bay) == [ability]
        field.step(loops)
        assert field.unit(marine).attack_upgrade_level == level


def test_burnysc2_knows_every_id_that_any_unit_shows(field):
    """The library raises on an id that is outside its enums."""
    data = GameData(field.ask(data={}).data)
    field.cheat("upgrade", "tech_tree", "all_resources")
    for type_id in standard().units:
        field.debug(
            create_unit={"unit_type": type_id, "owner": 1, "pos": {"x": 32, "y": 32}, "quantity": 1}
        )
    field.step(40)
    assert len(field.units()) > 150
    for unit in field.units():
        assert data.units[unit.unit_type].name
        assert all(ability in data.abilities for ability in field.abilities(unit.tag))


def test_tech_fields_are_incomplete_but_the_tech_is_needed(field, units):
    assert not (units[U.GHOST].tech_requirement or units[U.THOR].tech_requirement)
    field.cheat("all_resources", "food")
    factory = field.create(U.FACTORY, (20.5, 20.5))
    field.create(U.FACTORYTECHLAB, (23, 20))
    assert field.order(factory, A.FACTORYTRAIN_THOR) == results.NotSupported
    field.create(U.ARMORY, (40, 40))
    assert field.order(factory, A.FACTORYTRAIN_THOR) == results.Success
    assert sum(unit.has_minerals for unit in units.values()) > 10


def test_the_data_equals_a_real_capture(real_data):
    found = game_data.compare(real_data / "maps_revealed" / "TorchesAIE_v4.xz")
    assert [lines for _, lines in found.values()] == [[], [], []]


@pytest.mark.parametrize("name", ["GoldenAura513AIE", "AcropolisLE"])
def test_the_first_frame_equals_a_real_capture(real_data, name):
    agreement = first_frame.compare(real_data / "maps" / f"{name}.xz")
    assert (agreement.missing, agreement.extra) == ([], [])
    assert min(agreement.pathing, agreement.visibility) > 99
