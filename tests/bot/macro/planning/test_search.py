import numpy as np
import pytest
from sc2.ids.unit_typeid import UnitTypeId as U

from bot.errors import InputError
from bot.macro.planning import mcts, weights
from bot.macro.planning.budget import Budget
from bot.macro.planning.items import SCV
from bot.macro.planning.parallel import METHODS
from bot.macro.planning.rules import BUILD_MARINES, GAME, SIMPLE
from bot.macro.planning.search import Search
from bot.macro.planning.tree import Tree
from bot.rules import wishlist
from bot.rules.tech import RECIPES
from lab.plans import goals, yardsticks
from lab.plans.searching import Options, find
from lab.plans.setting import Setting

SETTINGS = {SIMPLE: Setting(SIMPLE), GAME: Setting(GAME)}


def problem(goal, rule_set=SIMPLE):
    return goals.soonest(wishlist.parse(goal), SETTINGS[rule_set])


def plan(goal, rule_set=SIMPLE, actions=300_000, **options):
    budget = Budget(actions=actions)
    return find(problem(goal, rule_set), SETTINGS[rule_set], budget, Options(**options))


@pytest.mark.parametrize("yardstick", yardsticks.GOALS, ids=lambda each: each.goal)
def test_it_is_as_good_as_the_peer(yardstick):
    order = plan(yardstick.goal, actions=1_500_000).order
    assert all(order.totals()[item] >= n for item, n in wishlist.parse(yardstick.goal).items())
    assert order.makespan_seconds <= yardstick.peer


def test_every_item_of_the_tree_can_be_reached():
    for item in RECIPES:
        found = find(goals.soonest({item: 1}, SETTINGS[GAME]), SETTINGS[GAME], Budget(actions=1))
        assert found.order.totals()[item] >= 1


@pytest.mark.parametrize(("goal", "rule_set"), [("4 marines", SIMPLE), ("siege tank", GAME)])
def test_branch_and_bound_proves_what_mcts_finds(goal, rule_set):
    proof = plan(goal, rule_set, 20_000_000, search="dfbb")
    assert proof.proved_optimal
    assert proof.order.makespan_loops == plan(goal, rule_set).order.makespan_loops


def test_branch_and_bound_claims_no_proof_when_cut_short():
    found = plan("25 marines", actions=50_000, search="dfbb")
    assert not found.proved_optimal
    assert found.order.totals()[U.MARINE] == 25


def test_a_plan_holds_nothing_idle():
    items = [entry.item for entry in plan("1 marine", GAME).order.entries]
    assert items == [U.SUPPLYDEPOT, U.BARRACKS, U.MARINE]


def test_a_full_tree_stops_growing_but_goes_on_searching():
    search, tree = Search(problem("25 marines"), 0), Tree(300)
    before = search.best["merit"]
    tree.grow(search, 3000)
    assert tree.header["used"] <= 300
    assert tree.nodes["visits"][0] == 3000
    assert search.best["merit"] > before


def test_advancing_keeps_the_statistics_below_the_item():
    search, tree = Search(problem("25 marines"), 0), Tree(10_000)
    tree.grow(search, 300)
    tree.advance(SCV)
    assert 1 < tree.nodes["visits"][tree.header["root"]] < 300


def test_plain_mcts_gains_from_iterations():
    one, ten = (yardsticks.marines_stepwise(count, mcts.PLAIN, 0) for count in (1, 10))
    assert one + 30 < ten


@pytest.mark.parametrize("method", METHODS)
def test_every_parallel_method_spends_each_workers_budget_on_a_good_plan(method):
    found = plan("25 marines", workers=2, parallel=method)
    assert found.order.totals()[U.MARINE] == 25
    assert found.order.makespan_seconds < 216
    assert found.actions_simulated >= 600_000


@pytest.mark.parametrize("workers", [1, 3])
def test_a_seed_and_a_count_of_actions_give_one_plan(workers):
    first, again, other = (
        plan(
            "30 marines, 2 tanks", GAME, 40_000, workers=workers, seed=seed, parallel="root"
        ).order.entries
        for seed in (1, 1, 2)
    )
    assert first == again != other


def test_the_network_gives_a_better_first_plan():
    network, goal = weights.load(weights.shipped(SIMPLE), SIMPLE), "33 marines, 3 tanks"
    guided, unguided = (plan(goal, actions=5000, network=each).order for each in (network, None))
    assert guided.makespan_loops < unguided.makespan_loops


def test_the_network_plays_build_marines_like_a_grandmaster():
    network = weights.load(weights.shipped(BUILD_MARINES), BUILD_MARINES)
    assert yardsticks.marines_stepwise(10, mcts.LEARNED, 0, network) >= 133


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"version": 2}, "version 2"),
        ({"rules": "game"}, "trained for game rules"),
        ({"actions": ["SCV"]}, "another list of items"),
        ({"layer2": np.zeros((3, 3))}, "layer2"),
        ({"bias1": np.array([print])}, "not a network"),
    ],
)
def test_weights_that_do_not_fit_are_refused(tmp_path, change, reason):
    np.savez(tmp_path / "net.npz", **weights.read(weights.shipped(SIMPLE), SIMPLE) | change)
    with pytest.raises(InputError, match=reason):
        weights.load(tmp_path / "net.npz", SIMPLE)
