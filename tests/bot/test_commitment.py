from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from bot.commitment import Commitment, Preference, Resolve


def states(needs, resolve):
    commitment, history = Commitment(), []
    for loop, need in enumerate(needs):
        commitment = commitment.after(need, loop, resolve)
        history.append(commitment.on)
    return history


def test_a_need_between_the_thresholds_changes_nothing():
    assert states([7, 10, 7, 6, 5, 7], Resolve(10, 5)) == [False, True, True, True, False, False]


def test_a_pending_change_is_cleared_when_the_need_returns():
    history = states([1, 0, 0, 1, 0, 0, 0], Resolve(1, 0, leave_delay=2))
    assert history == [True] * 6 + [False]


@given(st.lists(st.floats(-1, 1), max_size=80), st.integers(0, 9), st.integers(0, 9))
def test_no_stay_or_rest_is_shorter_than_its_least(needs, stay, rest):
    history = [False, *states(needs, Resolve(0.1, -0.1, least_stay=stay, least_rest=rest))]
    changes = [(loop, now) for loop, (was, now) in enumerate(pairwise(history)) if was != now]
    for (start, on), (end, _) in pairwise(changes):
        assert end - start >= (stay if on else rest)


def test_a_preference_yields_only_to_a_clear_and_lasting_lead():
    preference = Preference(margin=2, delay=5)
    assert preference.choose({"a": 1, "b": 0}, 0) == "a"
    assert preference.choose({"a": 1, "b": 2}, 100) == "a"
    assert preference.choose({"a": 1, "b": 4}, 101) == "a"
    assert preference.choose({"a": 1, "b": 4}, 106) == "b"
    assert preference.choose({"a": 0}, 107) == "a"
