import re

import pytest
from s2clientprotocol import error_pb2 as results
from s2clientprotocol import raw_pb2 as raw
from sc2.ids.ability_id import AbilityId as A
from sc2.ids.buff_id import BuffId
from sc2.ids.effect_id import EffectId
from sc2.ids.unit_typeid import UnitTypeId as U

from bot.rules.catalogue import standard
from lab.sandbox import tables
from lab.sandbox.abilities.base import BY_ACTION
from lab.sandbox.abilities.production import Research
from lab.sandbox.engine.commands import unmodelled

CASTER, VICTIM = (20, 20), (24, 20)


def cast(game, caster, ability, victim, owner=2):
    """A caster at full energy uses an ability on a victim that holds its fire."""
    tag, other = game.create(caster, CASTER), game.create(victim, VICTIM, owner)
    game.order(other, A.HOLDPOSITION, by=owner)
    game.set(tag, energy=200)
    aims = game.ask(data={}).data
    on_unit = next(a.target for a in aims.abilities if a.ability_id == ability.value) == 3
    assert game.order(tag, ability, other if on_unit else VICTIM) == results.Success
    return tag, other


@pytest.mark.parametrize(
    ("caster", "ability", "victim", "damage"),
    [
        (U.GHOST, A.EFFECT_GHOSTSNIPE, U.OVERLORD, 130),
        (U.GHOST, A.EMP_EMP, U.WARPPRISM, 100),
        (U.BATTLECRUISER, A.YAMATO_YAMATOGUN, U.BARRACKS, 240),
        (U.RAVAGER, A.EFFECT_CORROSIVEBILE, U.MEDIVAC, 60),
        (U.INFESTOR, A.FUNGALGROWTH_FUNGALGROWTH, U.MEDIVAC, 25),
        (U.VIPER, A.PARASITICBOMB_PARASITICBOMB, U.MEDIVAC, 120),
        (U.HIGHTEMPLAR, A.PSISTORM_PSISTORM, U.MEDIVAC, 80),
        (U.HIGHTEMPLAR, A.FEEDBACK_FEEDBACK, U.MEDIVAC, 25),
        (U.DISRUPTOR, A.EFFECT_PURIFICATIONNOVA, U.SWARMHOSTMP, 100),
    ],
)
def test_a_spell_deals_its_damage(arena, caster, ability, victim, damage):
    tag, other = cast(arena, caster, ability, victim)
    arena.order(tag, A.BEHAVIOR_HOLDFIREON, queued=True)
    arena.step(2)
    worst = 0
    for _ in range(42):
        arena.step(4)
        worst = max(worst, arena.lost(other))
        if worst >= damage:
            break
    assert worst == pytest.approx(damage, rel=0.06)


@pytest.mark.parametrize(
    ("caster", "ability", "victim", "buff"),
    [
        (U.RAVEN, A.EFFECT_INTERFERENCEMATRIX, U.MEDIVAC, BuffId.RAVENSCRAMBLERMISSILE),
        (U.RAVEN, A.EFFECT_ANTIARMORMISSILE, U.MEDIVAC, BuffId.RAVENSHREDDERMISSILEARMORREDUCTION),
        (U.CYCLONE, A.LOCKON_LOCKON, U.BARRACKS, BuffId.LOCKON),
        (U.VIPER, A.BLINDINGCLOUD_BLINDINGCLOUD, U.SCV, BuffId.BLINDINGCLOUD),
        (U.OVERSEER, A.CONTAMINATE_CONTAMINATE, U.BARRACKS, BuffId.CONTAMINATED),
        (U.PHOENIX, A.GRAVITONBEAM_GRAVITONBEAM, U.SCV, BuffId.GRAVITONBEAM),
        (U.ORACLE, A.ORACLEREVELATION_ORACLEREVELATION, U.SCV, BuffId.ORACLEREVELATION),
        (U.MOTHERSHIP, A.EFFECT_TIMEWARP, U.THOR, BuffId.TEMPORALFIELD),
    ],
)
def test_a_spell_leaves_its_buff(arena, caster, ability, victim, buff):
    _, other = cast(arena, caster, ability, victim)
    arena.step(60)
    assert buff.value in arena.unit(other, 2).buff_ids


def test_the_manual_lists_the_abilities_that_are_not_modelled(request):
    manual = (request.config.rootpath / "docs" / "sandbox.md").read_text(encoding="utf-8")
    section = manual.split("## Abilities that are not modelled")[1].split("##")[0]
    assert set(re.findall(r"`([A-Z_0-9]+)`", section)) == {a.name for a in unmodelled()}


def test_every_upgrade_of_the_patch_can_be_researched():
    offered = {a.upgrade.value for a in BY_ACTION.values() if isinstance(a, Research)}
    assert offered == set(standard().upgrades)


def test_a_cyclone_keeps_firing_on_its_lock_as_it_drives_off(field):
    cyclone, overlord = field.create(U.CYCLONE, (20, 20)), field.create(U.OVERLORD, (26, 20), 2)
    field.step(10)
    field.order(cyclone, A.MOVE, (15.5, 20))
    field.step(30)
    before = field.lost(overlord)
    field.step(64)
    assert field.lost(overlord) - before == pytest.approx(4 * 20, abs=2)


def test_stim_costs_life_and_speeds_a_marine_by_half_for_240_loops(arena):
    marine = arena.create(U.MARINE, (5, 10))
    arena.order(marine, A.MOVE, (60, 10))
    arena.order(marine, A.EFFECT_STIM)
    arena.step(32)
    assert (arena.lost(marine, by=1), arena.distance(marine, (5, 10))) == (10, pytest.approx(6.75))
    assert arena.until(lambda: not arena.unit(marine).buff_ids) == 208


def test_a_medivac_heals_for_energy(field):
    marauder, medivac = field.create(U.MARAUDER, (20, 20)), field.create(U.MEDIVAC, (22, 20))
    field.set(marauder, life=25)
    field.step(64)
    assert field.unit(marauder).health == pytest.approx(25 + 36, abs=3)
    assert field.unit(medivac).energy == pytest.approx(50 - 12 + 2.3, abs=1)


def test_a_bunker_holds_four_and_adds_one_to_their_range(field):
    bunker, marines = field.create(U.BUNKER, (20.5, 20.5)), field.create_many(U.MARINE, (17, 20), 5)
    field.order(marines, A.SMART, bunker)
    field.step(40)
    field.kill(*(unit.tag for unit in field.units(U.MARINE)))
    near, far = (
        field.create(U.MEDIVAC, (20.5 + 1.8125 + 0.75 + gap, 20.5), 2) for gap in (5.9, 7.5)
    )
    field.step(20)
    assert (len(field.unit(bunker).passengers), field.lost(far)) == (4, 0)
    assert field.lost(near) >= 20
    field.kill(bunker)
    assert len(field.units(U.MARINE)) == 4


def test_concussive_shells_fly_before_they_slow(field):
    field.cheat("upgrade")
    ling = field.create(U.SWARMHOSTMP, (27, 20), 2)
    marauder = field.create(U.MARAUDER, (20, 20))
    field.until(lambda: field.unit(marauder).weapon_cooldown)
    assert field.until(lambda: field.lost(ling)) >= 3
    assert BuffId.SLOW.value in field.unit(ling).buff_ids


def test_a_burrowed_mine_fires_once_at_a_unit_and_never_at_a_structure(field):
    field.create(U.WIDOWMINEBURROWED, (20, 20))
    depot, medivac = field.create(U.SUPPLYDEPOT, (23, 20), 2), field.create(U.MEDIVAC, (20, 24), 2)
    assert 24 <= field.until(lambda: field.lost(medivac)) <= 36
    field.step(300)
    assert (field.lost(medivac), field.lost(depot)) == (125, 0)


def test_a_liberator_hits_only_inside_its_zone(arena):
    inside, outside = arena.create(U.SIEGETANK, (28, 20), 2), arena.create(U.SIEGETANK, (16, 20), 2)
    arena.order(arena.create(U.LIBERATOR, (20, 20)), A.MORPH_LIBERATORAGMODE, (25, 20))
    arena.step(80)
    assert (arena.lost(inside), arena.lost(outside)) == (74, 0)
    assert arena.effects() == [EffectId.LIBERATORTARGETMORPHPERSISTENT.value]


def test_a_grenade_shows_as_a_unit_and_throws_its_victim(arena):
    _, probe = cast(arena, U.REAPER, A.KD8CHARGE_KD8CHARGE, U.SWARMHOSTMP)
    arena.step(5)
    assert len(arena.units(U.KD8CHARGE)) == 1
    arena.step(20)
    assert arena.distance(probe, VICTIM, by=2) == pytest.approx(2, abs=0.3)


def test_a_cloak_drains_energy_and_ends_with_it(arena):
    banshee = arena.create(U.BANSHEE, (20, 20))
    arena.order(banshee, A.BEHAVIOR_CLOAKON)
    arena.step(2)
    assert arena.unit(banshee).cloak == raw.CloakedAllied
    assert arena.until(
        lambda: arena.unit(banshee).cloak == raw.NotCloaked, stride=4
    ) == pytest.approx(444, abs=8)


def test_a_nuke_is_armed_and_then_called_down(arena):
    academy, ghost = arena.create(U.GHOSTACADEMY, (10, 10)), arena.create(U.GHOST, (20, 20))
    hall = arena.create(U.COMMANDCENTER, (31.5, 20.5), 2)
    assert arena.order(ghost, A.TACNUKESTRIKE_NUKECALLDOWN, (31, 20)) == results.NotSupported
    arena.order(academy, A.BUILD_NUKE)
    arena.step(961)
    arena.order(ghost, A.TACNUKESTRIKE_NUKECALLDOWN, (31, 20))
    arena.step(325)
    assert arena.lost(hall) == 500


@pytest.mark.parametrize("row", tables.rows("modes"), ids=lambda row: row["ability"])
def test_every_mode_change_ends_in_its_type(arena, row):
    arena.create(U.PYLON, (24, 24))
    if "CRAWLER" in row["from"]:
        arena.create(U.CREEPTUMORBURROWED, (23.5, 20.5))
        arena.step(300)
    tag = arena.create(U[row["from"]], (20.5, 20.5))
    aimed = row["ability"].startswith("LAND") or row["from"].endswith("UPROOTED")
    assert arena.order(tag, A[row["ability"]], (20.5, 20.5) if aimed else None) == results.Success
    arena.step(int(row["loops"]) + 30)
    assert arena.type_of(tag) == U[row["to"]]
