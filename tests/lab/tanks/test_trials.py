"""The controller in the sandbox, through the protocol."""

import pytest

from lab.tanks import scenes, trials
from lab.tanks.rules import ON_SIGHT, OURS, RULES


def play(name, *makers, seed=0):
    return trials.play([scenes.staged(maker, seed) for maker in makers], RULES[name], seed)


def test_bait_stops_siege_on_sight_but_not_the_controller():
    (ours,), (theirs,) = (play(name, scenes.bait) for name in (OURS, ON_SIGHT))
    assert ours.destroyed > 0
    assert ours.morphs.sieges == 0 < theirs.morphs.sieges
    assert ours.loops < theirs.loops


@pytest.mark.parametrize("seed", [0, 1])
def test_tanks_are_set_for_an_attack_and_raze_static_defence_unharmed(seed):
    attack, line = play(OURS, scenes.seen_coming, scenes.fortified_line, seed=seed)
    assert set(attack.set_in_time.values()) == {True}
    assert (line.destroyed, line.tanks_lost) == (line.value, 0)
    assert line.morphs.flip_flops == 0
