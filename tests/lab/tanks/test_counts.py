import numpy as np
from sc2.ids.unit_typeid import UnitTypeId as U

from bot.army.squad import Squad, Stance
from lab.fights.frames import placed
from lab.tanks.counts import Morphs, Reversals


def test_a_flip_flop_is_a_siege_within_112_loops_of_an_unsiege():
    morphs = Morphs()
    for index, loop in enumerate([0, 100, 212, 400, 513]):
        morphs.watch(placed([(U.SIEGETANK if index % 2 else U.SIEGETANKSIEGED, (5, 5))]), loop)
    assert (morphs.sieges, morphs.unsieges, morphs.flip_flops) == (3, 2, 1)


def test_a_reversal_is_unprompted_unless_a_new_enemy_was_seen():
    reversals, nobody, roach = Reversals(), placed([]), placed([(U.ROACH, (5, 5))])
    for loop, stance, enemies in [
        (0, Stance.ATTACK, nobody),
        (100, Stance.RETREAT, roach),
        (150, Stance.GUARD, roach),
        (200, Stance.ATTACK, roach),
        (500, Stance.RETREAT, roach),
    ]:
        reversals.watch([Squad("main", np.arange(1), stance, (0, 0), (0, 0))], enemies, loop)
    assert (reversals.hasty, reversals.unprompted) == (2, 1)
