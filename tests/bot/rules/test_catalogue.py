from s2clientprotocol import sc2api_pb2
from sc2.ids.ability_id import AbilityId
from sc2.ids.unit_typeid import UnitTypeId as U
from sc2.ids.upgrade_id import UpgradeId

from bot.rules.catalogue import standard
from bot.rules.damage import absorb, raw_damage, splash_share
from bot.rules.facts import Role
from bot.rules.stats import AIR, GROUND
from bot.rules.tech import RECIPES, price


def test_the_running_game_overrides_the_table_and_the_table_fills_its_gaps():
    data = sc2api_pb2.ResponseData()
    tank = data.units.add(unit_id=U.SIEGETANKSIEGED.value, name="SiegeTankSieged", mineral_cost=99)
    tank.weapons.add(type="Ground", damage=55, attacks=1, range=12, speed=2)
    data.units.add(unit_id=U.BANELING.value, name="Baneling")
    catalogue = standard().with_game_data(data)
    shell = catalogue.weapons[U.SIEGETANKSIEGED.value, GROUND]
    assert catalogue.unit(U.SIEGETANKSIEGED).minerals == 99
    assert (shell.damage, shell.range, shell.period, shell.min_range) == (55, 12, 32, 2)
    assert catalogue.stats[U.BANELING.value].armed


def test_ids_that_differ_between_versions_are_matched_by_name():
    data = sc2api_pb2.ResponseData()
    data.units.add(unit_id=1960, name="RefineryRich")
    data.upgrades.add(upgrade_id=299, name="InterferenceMatrix", research_time=1000)
    catalogue = standard().with_game_data(data)
    assert catalogue.stats[1960].role == Role.GAS
    assert catalogue.upgrade(UpgradeId.INTERFERENCEMATRIX).id == 299
    assert catalogue.unit(987654).role == Role.UNKNOWN


def test_a_siege_shell_against_a_stalker():
    catalogue = standard()
    shell, stalker = (
        catalogue.weapons[U.SIEGETANKSIEGED.value, GROUND],
        catalogue.stats[U.STALKER.value],
    )
    assert raw_damage(shell, 0, stalker.attributes) == 70
    assert raw_damage(shell, 1, stalker.attributes) == 75
    assert absorb(70, 10, 0, stalker.armor) == (10, 59)
    assert [splash_share(shell, gap) for gap in (0.4, 0.7, 1.2, 1.3)] == [1, 0.5, 0.25, 0]
    assert catalogue.weapons[U.SIEGETANKSIEGED.value, AIR].attacks == 0


def test_a_morph_costs_only_the_difference_and_plating_uses_the_ability_that_works():
    assert price(standard(), U.ORBITALCOMMAND).minerals == 150
    plating = RECIPES[UpgradeId.TERRANVEHICLEANDSHIPARMORSLEVEL1].ability
    assert plating == AbilityId.ARMORYRESEARCH_TERRANVEHICLEANDSHIPPLATINGLEVEL1
