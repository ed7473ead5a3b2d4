from dataclasses import replace
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.army.squad import Stance
from bot.commitment import Commitment
from bot.tanks import TankConfig
from bot.tanks.decision import Fight, Goal, Mind, Situation, damage_need, decide, repayment

CONFIG = TankConfig()
SET = Mind(Commitment(True))
NOBODY = Fight()
ARMY = Fight(2000, 200, 250, 30, 80, sieged_rate=2.2, mobile_rate=1.2, joined=True)
STRAY = ARMY._replace(life=35, lasts=5)
# Worth staying sieged for, but not worth the change.
SKIRMISH = ARMY._replace(life=400, lasts=15, in_range_in=0, contact_in=20)


def changes(fights, mind=None, config=CONFIG, stance=Stance.ATTACK, **rest):
    """The loops at which the tank changes its mind, given one fight for each loop."""
    mind, changed = mind or Mind(), []
    for loop, fight in enumerate(fights):
        after = decide(mind, Situation(loop, stance, fight, **rest), config)
        if after.sieged.on != mind.sieged.on:
            changed.append(loop)
        mind = after
    return changed


def off(*ideas):
    return replace(CONFIG, **dict.fromkeys(ideas, False))


def test_what_dies_in_one_volley_is_not_sieged_for():
    doomed = ARMY._replace(volley=ARMY.life)
    assert changes([doomed]) == []
    assert changes([doomed], config=off("one_volley")) == [0]


def test_a_stray_unit_does_not_keep_a_tank_sieged():
    assert changes([STRAY] * 200, SET) == [CONFIG.unsiege_delay]
    assert changes([STRAY] * 200, SET, off("one_volley")) == []


def test_it_sieges_at_once_and_unsieges_after_the_delay():
    fights = [ARMY] * 300 + [NOBODY] * 200
    assert changes(fights) == [0, 300 + CONFIG.lull]
    assert changes(fights, config=off("delayed_unsiege")) == [0, 300]


def test_a_pending_unsiege_is_cleared_when_the_need_returns():
    lull = [NOBODY] * (CONFIG.lull - 1)
    assert changes([ARMY, *lull] * 5, SET) == []


def test_a_middling_need_changes_neither_mode():
    assert changes([SKIRMISH] * 300) == []
    weak = SKIRMISH._replace(sieged_rate=0.3)
    assert changes([weak] * 300, SET) == []
    assert changes([weak] * 300, SET, off("two_thresholds")) == [CONFIG.lull]


def test_on_the_march_it_waits_until_battle_is_joined():
    bystanders = ARMY._replace(joined=False)
    assert changes([bystanders] * 10 + [ARMY]) == [10]
    assert changes([bystanders], stance=Stance.GUARD) == [0]
    assert changes([bystanders], config=off("follow_orders")) == [0]


def test_a_retreating_tank_keeps_going_and_gets_up_without_delay():
    assert changes([ARMY] * 50, stance=Stance.RETREAT) == []
    assert changes([NOBODY], SET, stance=Stance.RETREAT) == [0]


def test_a_fight_that_would_be_over_before_the_morph_is_fought_unsieged():
    assert changes([SKIRMISH]) == []
    assert changes([SKIRMISH], config=off("cost_of_change")) == [0]


@pytest.mark.parametrize("term", ["risk", "immobility_cost"])
def test_each_cost_of_the_change_lowers_the_need(term):
    situation = Situation(0, Stance.ATTACK, ARMY)
    dearer = replace(CONFIG, **{term: 2 * getattr(CONFIG, term)})
    assert damage_need(situation, False, dearer) < damage_need(situation, False, CONFIG)


def test_it_stays_mobile_against_melee_units_that_would_be_on_it_before_it_is_set():
    assert changes([ARMY._replace(melee=0.5, overrun_in=40)]) == []
    assert changes([ARMY._replace(melee=0.5, overrun_in=120)]) == [0]
    assert changes([ARMY._replace(melee=0.5, overrun_in=120, in_range_in=110)]) == [0]


def test_it_does_not_stop_firing_in_the_thick_of_a_fight():
    at_hand = ARMY._replace(in_range_in=0, contact_in=0)
    assert changes([at_hand], embroiled=True) == []
    assert changes([at_hand]) == [0]


def test_a_siege_for_range_lasts_as_long_as_its_goal():
    assert changes([NOBODY] * 2000, goal=Goal.OUTRANGE) == [0]


def test_a_siege_for_damage_lasts_until_the_lost_shots_are_repaid():
    sudden = ARMY._replace(lasts=400, in_range_in=0, contact_in=0)
    assert repayment(sudden, CONFIG) == 83  # 69 silent loops at 1.2, regained at 1.0 a loop
    assert changes([sudden] + [NOBODY] * 300) == [0, 69 + 83]
    hasty = changes([sudden] + [NOBODY] * 300, config=off("two_purposes"))
    assert hasty == [0, 1 + CONFIG.lull]


def test_eviction_overrides_a_goal_and_gives_its_reason():
    mind = SET
    for loop in range(30):
        situation = Situation(loop, Stance.GUARD, goal=Goal.GUARD, evicted="a dark templar")
        mind = decide(mind, situation, CONFIG)
    assert (mind.sieged.on, mind.reason) == (False, "a dark templar")


def test_it_neither_sieges_on_barred_ground_nor_leaves_while_covering():
    assert changes([ARMY] * 10, barred=True) == []
    assert changes([NOBODY] * 500, SET, covering=True) == []


@given(st.lists(st.tuples(st.sampled_from([NOBODY, STRAY, SKIRMISH, ARMY]), st.integers(1, 250))))
def test_no_sequence_of_fights_makes_it_flip_flop(spells):
    changed = changes([fight for fight, loops in spells for _ in range(loops)], SET)
    for unsiege, siege in list(pairwise(changed))[::2]:
        unsiege_done, siege_done = unsiege + 65, siege + 65
        assert siege_done - unsiege_done > 112
