import numpy as np
import pytest
from sc2.ids.ability_id import AbilityId as A
from sc2.ids.unit_typeid import UnitTypeId as U
from sc2.ids.upgrade_id import UpgradeId

from bot.army.squad import Stance

HERE = (50, 50)


def crowd(unit, count, x):
    return [(unit, (x + place // 3 * 0.8, 49 + place % 3 * 0.8)) for place in range(count)]


def uses(orders, ability):
    return [order for order in orders if order.ability == ability]


@pytest.mark.parametrize(
    ("ours", "theirs", "ability"),
    [
        (U.WIDOWMINE, U.ZERGLING, A.BURROWDOWN_WIDOWMINE),
        (U.VIKINGFIGHTER, U.STALKER, A.MORPH_VIKINGASSAULTMODE),
        (U.VIKINGASSAULT, U.COLOSSUS, A.MORPH_VIKINGFIGHTERMODE),
        (U.LIBERATOR, U.ROACH, A.MORPH_LIBERATORAGMODE),
        (U.LIBERATORAG, U.CORRUPTOR, A.MORPH_LIBERATORAAMODE),
        (U.THOR, U.BROODLORD, A.MORPH_THORHIGHIMPACTMODE),
        (U.THORAP, U.MUTALISK, A.MORPH_THOREXPLOSIVEMODE),
    ],
)
def test_modes_follow_the_enemy_with_a_reason(stage, ours, theirs, ability):
    scene = stage([(ours, HERE)], [(theirs, (58, 50))])
    assert len(uses(scene.run(64), ability)) in (1, 2)
    (decision,) = scene.journal.drain()
    assert decision.kind == "mode"
    assert decision.reason


def test_a_mine_stays_down_for_a_while_after_the_enemy_has_gone(stage):
    scene = stage([(U.WIDOWMINEBURROWED, HERE)], [(U.ZERGLING, (58, 50))])
    scene.step()
    scene.kill(10_001)
    assert scene.run(56) == []
    assert uses(scene.run(56), A.BURROWUP_WIDOWMINE)


@pytest.mark.parametrize(
    ("caster", "enemy", "ability"),
    [
        (U.GHOST, crowd(U.STALKER, 6, 58), A.EMP_EMP),
        (U.GHOST, crowd(U.ROACH, 1, 58), A.EFFECT_GHOSTSNIPE),
        (U.RAVEN, crowd(U.COLOSSUS, 1, 58), A.EFFECT_INTERFERENCEMATRIX),
        (U.RAVEN, crowd(U.ROACH, 12, 57), A.EFFECT_ANTIARMORMISSILE),
    ],
)
def test_two_casters_spend_one_spell_on_one_chance(stage, caster, enemy, ability):
    scene = stage(
        [(caster, HERE), (caster, (50, 51))], enemy, upgrades=[UpgradeId.INTERFERENCEMATRIX]
    )
    scene.own["energy"] = 100
    assert len(uses(scene.run(32), ability)) == 1


def test_spells_are_not_wasted(stage):
    scene = stage([(U.GHOST, HERE), (U.RAVEN, HERE)], crowd(U.ZERGLING, 2, 58))
    scene.own["energy"] = 100
    assert {order.ability for order in scene.run(32)} <= {A.ATTACK, A.MOVE}


def test_a_raven_with_energy_to_spare_drops_a_turret(stage):
    scene = stage([(U.RAVEN, HERE)], crowd(U.ZERGLING, 2, 58))
    scene.own["energy"] = 200
    assert uses(scene.step(), A.BUILDAUTOTURRET_AUTOTURRET)


def test_a_reaper_throws_one_grenade_between_shots(stage):
    scene = stage([(U.REAPER, HERE)], crowd(U.ZERGLING, 2, 54))
    scene.own["cooldown"] = 10
    assert len(uses(scene.run(200), A.KD8CHARGE_KD8CHARGE)) == 1


@pytest.mark.parametrize(("enemy", "lifts"), [(U.ROACH, True), (U.HYDRALISK, False)])
def test_a_medivac_lifts_the_dying_unless_it_would_be_shot_instead(stage, enemy, lifts):
    scene = stage([(U.MARAUDER, HERE), (U.MEDIVAC, (49, 50))], crowd(enemy, 3, 54))
    scene.step(then=8)
    scene.own["health"][0] = 20
    assert bool(uses(scene.step(), A.LOAD_MEDIVAC)) == lifts


def test_a_medivac_unloads_only_out_of_range(stage):
    scene = stage([(U.MEDIVAC, HERE)], crowd(U.ROACH, 3, 53))
    scene.own["cargo"] = 2
    assert not uses(scene.run(48), A.UNLOADALLAT_MEDIVAC)
    scene.own["x"] = 43
    assert uses(scene.run(48), A.UNLOADALLAT_MEDIVAC)


def with_orbital(stage, army, enemy, **options):
    scene = stage([(U.ORBITALCOMMAND, (10, 10)), *army], enemy, **options)
    scene.own["energy"][0], scene.enemy["targetable"] = 200, False
    return scene


@pytest.mark.parametrize(
    ("army", "stance", "scans"),
    [
        (crowd(U.MARINE, 6, 48), Stance.GUARD, 1),
        (crowd(U.MARINE, 6, 48), Stance.RETREAT, 0),
        (crowd(U.MARAUDER, 6, 48), Stance.GUARD, 0),
        (crowd(U.MARINE, 6, 20), Stance.GUARD, 0),
    ],
)
def test_a_banshee_is_scanned_once_and_only_if_it_can_be_killed(stage, army, stance, scans):
    scene = with_orbital(stage, army, [(U.BANSHEE, (54, 50))], stance=stance)
    scene.enemy["undetected"] = True
    assert len(uses(scene.run(120), A.SCANNERSWEEP_SCAN)) == scans


@pytest.mark.parametrize("rise", [0, 16])
def test_high_ground_is_scanned(stage, rise):
    scene = with_orbital(stage, crowd(U.MARINE, 9, 48), [(U.STALKER, (55, 50))])
    height = np.zeros((96, 96), np.uint8)
    height[:, 53:] = rise
    terrain = scene.world.terrain
    scene.change(
        terrain=type(terrain)("", terrain.walkable, terrain.buildable, height, terrain.playable)
    )
    assert len(uses(scene.run(32), A.SCANNERSWEEP_SCAN)) == (rise > 0)
