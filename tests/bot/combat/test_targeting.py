from collections import Counter

import numpy as np
import pytest
from sc2.ids.ability_id import AbilityId as A
from sc2.ids.unit_typeid import UnitTypeId as U

from bot.combat.reruns import Rerun
from lab.fights.exhaustive import best_fitness, genome_count

FIRST, SECOND, THIRD = 10_001, 10_002, 10_003


def line(unit, count, x, y=50.0):
    return [(unit, (x, y + 0.1 * place)) for place in range(count)]


def moving(scene):
    """Units on the move are not winding up a shot of their own."""
    scene.own["order"] = A.MOVE_MOVE.value
    return scene


def targets(orders):
    return {order.tag: order.target for order in orders if isinstance(order.target, int)}


def test_fire_is_focused_without_overkill(stage):
    scene = moving(stage(line(U.MARINE, 16, 50), line(U.MARINE, 6, 54)))
    assert sorted(Counter(targets(scene.step()).values()).values()) == [8, 8]


@pytest.mark.parametrize(("unit", "target"), [(U.GHOST, FIRST), (U.MARAUDER, SECOND)])
def test_a_weapon_goes_where_its_bonus_counts(stage, unit, target):
    scene = moving(stage([(unit, (50, 50))], [(U.ADEPT, (55, 50)), (U.STALKER, (55, 51))]))
    assert scene.order().target == target


def test_a_tank_shells_the_clump_and_spares_our_workers(stage):
    own = [(U.SIEGETANKSIEGED, (50, 50)), *line(U.SCV, 6, 56.5, 56)]
    enemy = [*line(U.ZERGLING, 4, 57, 56), *line(U.ZERGLING, 3, 60, 44), (U.ZERGLING, (58, 50))]
    assert targets(moving(stage(own, enemy)).step())[1] in (10_005, 10_006, 10_007)


@pytest.mark.parametrize(
    "flags", [{"targetable": False}, {"targetable": False, "undetected": True}]
)
def test_what_cannot_be_aimed_at_is_no_target(stage, flags):
    scene = moving(stage(line(U.MARINE, 3, 50), [(U.DARKTEMPLAR, (53, 50)), (U.ZEALOT, (54, 50))]))
    scene.enemy["health"][0] = 1
    for flag, value in flags.items():
        scene.enemy[flag][0] = value
    assert set(targets(scene.step()).values()) == {SECOND}


def test_buildings_are_shot_only_when_nothing_else_is_in_reach(stage):
    scene = moving(stage(line(U.MARINE, 3, 50), [(U.SUPPLYDEPOT, (53, 50)), (U.SCV, (54, 52))]))
    assert set(targets(scene.step()).values()) == {SECOND}
    scene.kill(SECOND)
    assert set(targets(scene.step()).values()) == {FIRST}


def test_a_wind_up_is_not_cancelled_for_a_better_target(stage):
    scene = moving(stage([(U.THOR, (50, 50))], [(U.OVERLORD, (70, 70)), (U.ROACH, (56, 50))]))
    assert scene.order().target == SECOND
    scene.own["order"], scene.own["order_tag"] = A.ATTACK_ATTACK.value, SECOND
    scene.add_enemy(U.BANELING, (54, 50))
    assert [scene.order() for _ in range(6)] == [None] * 6


def test_far_apart_fights_are_solved_apart(stage):
    own = [(U.MARINE, (10, 10)), (U.MARINE, (80, 80)), (U.MARINE, (11, 10))]
    scene = moving(stage(own, [(U.ROACH, (83, 80)), (U.ROACH, (13, 10))]))
    assert targets(scene.step()) == {1: SECOND, 2: FIRST, 3: SECOND}
    assert scene.manager.fights == 2


def test_a_passed_deadline_still_gives_the_seeded_answer(stage):
    scene = moving(stage(line(U.MARINE, 16, 50), line(U.MARINE, 6, 54)))
    scene.change(deadline=1e-9)
    assert len(set(targets(scene.step()).values())) == 2
    assert scene.manager.targeting.genomes == 0


def gain_over_seeds(stage, rng):
    kinds = [U.MARINE, U.MARAUDER, U.SIEGETANK, U.HELLION, U.MEDIVAC, U.VIKINGFIGHTER]
    own, enemy = (
        [(kinds[rng.integers(6)], tuple(rng.normal((x, 50), 1.5))) for _ in range(14)]
        for x in (50, 55)
    )
    seeded, searched = moving(stage(own, enemy, effort=0)), moving(stage(own, enemy))
    seeded.step(), searched.step()
    return searched.manager.targeting.fitness - seeded.manager.targeting.fitness


def test_the_search_is_never_worse_than_its_seeds_and_mostly_better(stage):
    rng = np.random.default_rng(0)
    gains = [gain_over_seeds(stage, rng) for _ in range(12)]
    assert min(gains) >= 0
    assert np.median(gains) > 0


def test_a_small_fight_is_solved_exactly(stage):
    own = [(U.MARAUDER, (50, 50)), (U.HELLION, (50, 51)), (U.MARINE, (50, 49))]
    scene = moving(stage(own, [(U.ROACH, (54, 50)), *line(U.ZERGLING, 2, 53, 52)]))
    scene.enemy["health"] = 30, 12, 35
    scene.step()
    targeting = scene.manager.targeting
    assert genome_count(targeting.battle) == 3**9
    assert targeting.fitness == pytest.approx(best_fitness(targeting.battle))


@pytest.fixture
def planned(stage):
    """Two marines with queues of one, four roaches in reach and one out of it."""
    enemy = [*line(U.ROACH, 4, 54), (U.ROACH, (61, 50))]
    scene = moving(stage(line(U.MARINE, 2, 50), enemy, queue_length=1))
    scene.aim = scene.order().target
    scene.manager.targeting.reruns.clear()
    return scene


def reruns_after_step(scene):
    scene.step()
    return list(scene.manager.targeting.reruns)


def test_units_keep_to_their_queues_while_all_goes_to_plan(planned):
    planned.enemy["health"][planned.enemy["tag"] == planned.aim] -= 10
    assert planned.order().target == planned.aim
    assert reruns_after_step(planned) == []


def test_a_planned_kill_moves_a_unit_on_without_a_rerun(stage):
    scene = moving(stage(line(U.MARINE, 1, 50), line(U.ZERGLING, 4, 54)))
    first = scene.order().target
    scene.manager.targeting.reruns.clear()
    scene.kill(first)
    assert scene.order().target not in (first, None)
    assert not scene.manager.targeting.reruns


def test_rerun_when_a_queue_is_used_up(planned):
    planned.kill(planned.aim)
    assert reruns_after_step(planned) == [Rerun.QUEUE_USED_UP]


def test_rerun_when_a_unit_dies_from_outside(planned):
    planned.kill(10_005)
    assert reruns_after_step(planned) == [Rerun.KILLED_FROM_OUTSIDE]


def test_rerun_when_a_unit_joins(planned):
    planned.add_enemy(U.ROACH, (62, 50))
    assert reruns_after_step(planned) == [Rerun.UNIT_JOINED]


def test_rerun_when_a_target_comes_within_reach(planned):
    planned.enemy["x"][4] = 55
    assert reruns_after_step(planned) == [Rerun.IN_REACH]


def test_rerun_when_a_target_goes_out_of_reach(planned):
    planned.enemy["x"][0] = 58
    assert reruns_after_step(planned) == [Rerun.OUT_OF_REACH]


def test_rerun_when_the_window_ends(planned):
    planned.change(loop=planned.world.loop + 45)
    assert reruns_after_step(planned) == [Rerun.WINDOW_ENDED]


def test_rerun_when_a_target_is_hit_outside_the_plan(planned):
    planned.enemy["health"][planned.enemy["tag"] != planned.aim] = 5
    assert reruns_after_step(planned) == [Rerun.SURPRISED]
    assert planned.order().target != planned.aim
