import sys
from types import SimpleNamespace

import pytest

from lab import bench
from lab.bench import Figure
from lab.intervals import mean_interval


@pytest.fixture(autouse=True)
def topic(monkeypatch):
    def run(quick):
        yield Figure.rate("wins", 8, 10, at_least=90)
        yield Figure("start", 2.0, "s", at_most=3)
        raise bench.Skipped("no game here")

    monkeypatch.setattr(bench, "topics", lambda: ["trial"])
    monkeypatch.setitem(sys.modules, "lab.bench.trial", SimpleNamespace(run=run, __doc__="Trial."))


def test_figures_are_judged_and_a_skip_keeps_those_before_it(holdfast):
    document = holdfast("bench", "Trial", "--json").json
    wins, start = document["figures"]
    assert (wins["met"], start["met"]) == (False, True)
    assert wins["interval"] == pytest.approx([49.02, 94.33], abs=0.01)
    assert document["skipped"] == {"trial": "no game here"}


def test_a_missed_target_fails_only_a_check(holdfast):
    assert holdfast("bench").status == 0
    assert holdfast("bench", "--check").status == 1


def test_mean_interval():
    assert mean_interval([1, 2, 3]) == pytest.approx((-0.484, 4.484), abs=0.001)
    assert mean_interval([2, 2]) == (2, 2)
