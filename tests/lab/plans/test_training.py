import numpy as np
import pytest

from bot.macro.planning import guidance, weights
from bot.macro.planning.rules import SIMPLE
from bot.macro.planning.search import Search
from bot.rules import wishlist
from lab.plans import goals
from lab.plans.setting import Setting

pytest.importorskip("optax", reason="the train extra is not installed")

BRIEF = ("train", "--rules", "simple", "--problems", 8, "--actions", 10_000, "--json")


def test_training_resumes_and_writes_weights_that_the_planner_takes(holdfast, tmp_path):
    first = holdfast(*BRIEF, "--generations", 1).json["curve"]
    resumed = holdfast(*BRIEF, "--generations", 3).json["curve"]
    assert (len(resumed), resumed[0]) == (3, first[0])
    assert (tmp_path / "simple-curve.svg").exists()
    use = ("plan", "5 marines", "--network", "simple.npz", "--budget-ms", 5)
    assert holdfast(*use, "--rules", "simple").status == 0
    assert "trained for simple rules" in holdfast(*use).err


def test_fitting_brings_the_network_closer_to_the_search():
    from lab.plans.training import fitting, problems, selfplay

    rng, setting = np.random.default_rng(0), Setting(SIMPLE)
    episodes = [
        selfplay.episode(problems.random_problem(setting, rng), 0, None, 20_000) for _ in range(30)
    ]
    seen, unseen = selfplay.joined(episodes[:20]), selfplay.joined(episodes[20:])
    layers = fitting.initial(rng)
    before = fitting.marks(layers, unseen)
    after = fitting.marks(fitting.fit(layers, seen, 30, rng), unseen)
    assert after.agreement > before.agreement + 0.1
    assert after.value_error < before.value_error / 2


def test_the_kernel_computes_what_was_fitted():
    from lab.plans.training import fitting, selfplay

    layers = weights.read(weights.shipped(SIMPLE), SIMPLE)
    problem = goals.soonest(wishlist.parse("1 marine"), Setting(SIMPLE))
    search = Search(problem, 0, weights.network(layers))
    guidance.propose(search.searches, 0.0)
    features, outputs = search.memory["features"], search.memory["outputs"]
    example = selfplay.Examples(features[None], np.True_, np.zeros(1), np.zeros(1))
    logits, value = fitting.forward(layers, example, np)
    assert outputs == pytest.approx([*logits[0], *value], abs=1e-3)
