"""The build-order planner: plan quality, speed, professional openings and BuildMarines."""

import time
from collections.abc import Iterator
from statistics import mean, median

import numpy as np
from sc2.ids.unit_typeid import UnitTypeId as U

from bot.macro.planning import mcts, weights
from bot.macro.planning.budget import Budget
from bot.macro.planning.rules import BUILD_MARINES, BUILD_MARINES_LOOPS, GAME, SIMPLE
from bot.macro.planning.search import Problem
from bot.macro.planning.solve import TREE_NODES
from bot.rules import wishlist
from bot.rules.clock import LOOPS_PER_SECOND
from lab.bench import Figure, real_data
from lab.matches.warming import warm_sandbox
from lab.plans import goals, openings, verify, yardsticks
from lab.plans.searching import Found, Options, find
from lab.plans.setting import Setting
from lab.plans.yardsticks import GOALS, MODEL

_PAPER = {1: 0, 2: 84, 3: 91, 4: 93, 5: 94, 6: 91, 7: 92, 8: 90, 9: 93, 10: 91}
_SMALL_GOALS = ("1 marine", "4 marines", "8 marines", "1 siege tank", "20 scvs")
_REPEATABLE = Budget(actions=10_000_000)


def run(quick: bool) -> Iterator[Figure]:
    seeds = range(1 if quick else 5)
    yield from _makespans(seeds)
    yield from _speed()
    yield from _proofs()
    yield from _build_marines(seeds)
    yield from _verified(quick)
    yield from _professionals(quick)


def _find(problem: Problem, setting: Setting, budget: Budget, seed: int = 0) -> Found:
    """As `holdfast plan` does by default."""
    network = weights.load(weights.shipped(setting.rule_set), setting.rule_set)
    return find(problem, setting, budget, Options(seed=seed, network=network))


def _soonest(goal: str, setting: Setting, budget: Budget, seed: int = 0) -> Found:
    return _find(goals.soonest(wishlist.parse(goal), setting), setting, budget, seed)


def _cpu(seconds: float) -> Budget:
    return Budget(seconds, clock=time.process_time)


def _makespans(seeds: range) -> Iterator[Figure]:
    for goal, peer, best_known in GOALS:
        for seconds, target in (0.1, peer), (1.0, 1.01 * best_known):
            found = [_soonest(goal, Setting(SIMPLE), _cpu(seconds), seed) for seed in seeds]
            makespan = median(each.order.makespan_seconds for each in found)
            name = f"{goal}, after {seconds:g} s"
            yield Figure(name, makespan, "s", MODEL, at_most=target, note="simple rules")


def _speed() -> Iterator[Figure]:
    for rule_set, target in (SIMPLE, 12.0), (GAME, None):
        found = [_soonest(each.goal, Setting(rule_set), _cpu(0.5)) for each in GOALS]
        rate = sum(f.actions_simulated for f in found) / sum(f.search_seconds for f in found)
        name = f"actions simulated, {rule_set.name} rules"
        yield Figure(name, rate / 1e6, "million a second", MODEL, at_least=target)
    yield Figure("the tree's memory", TREE_NODES * mcts.NODE.itemsize / 1e6, "MB", MODEL)


def _proofs() -> Iterator[Figure]:
    setting, agreed = Setting(SIMPLE), 0
    for goal in _SMALL_GOALS:
        problem = goals.soonest(wishlist.parse(goal), setting)
        proof = find(problem, setting, _cpu(5), Options("dfbb"))
        searched = _find(problem, setting, _cpu(0.1))
        agreed += (
            proof.proved_optimal and proof.order.makespan_loops == searched.order.makespan_loops
        )
    yield Figure.rate(
        "small goals where MCTS has the proved optimum", agreed, len(_SMALL_GOALS), MODEL
    )


def _build_marines(seeds: range) -> Iterator[Figure]:
    for iterations, paper in _PAPER.items():
        score = mean(yardsticks.marines_stepwise(iterations, mcts.PLAIN, seed) for seed in seeds)
        name = f"BuildMarines, plain MCTS, {iterations} iterations a decision"
        yield Figure(name, score, "marines", MODEL, note=f"the paper has {paper}")
    warm_sandbox(lambda line: None)
    for speed_mining in False, True:
        setting = Setting(BUILD_MARINES, speed_mining=speed_mining)
        problem = goals.most_by("marines", BUILD_MARINES_LOOPS, setting)
        order = _find(problem, setting, _REPEATABLE).order
        planned = order.totals(BUILD_MARINES_LOOPS)[U.MARINE]
        name = "BuildMarines, full planner" + ", speed mining" * speed_mining
        rate = f"a third worker adds {setting.mining.far_rate:.0f} a minute"
        yield Figure(name, planned, "marines", MODEL, at_least=139, note=rate)
        played = verify.play(order, BUILD_MARINES_LOOPS).army.get(U.MARINE.name, 0)
        yield Figure(f"{name}, played", played, "marines", at_least=0.97 * planned)


def _verified(quick: bool) -> Iterator[Figure]:
    for seed, goal in enumerate(["25 marines, stimpack", *(each.goal for each in GOALS)]):
        order = _soonest(goal, Setting(), _REPEATABLE).order
        finish = verify.play(order, seed=seed).finish_loop or np.inf
        late = 100 * (finish / order.makespan_loops - 1)
        note = f"planned {order.makespan_seconds:.1f} s"
        yield Figure(
            f"{goal}, played against planned", late, "%", at_least=-3, at_most=3, note=note
        )
        if quick:
            return


def _professionals(quick: bool) -> Iterator[Figure]:
    games = openings.intact_professionals(real_data())
    errors = [np.abs(list(game.start_errors())) / LOOPS_PER_SECOND for game in games]
    pooled, name = np.concatenate(errors), "simulated against real start times"
    note = f"{len(pooled)} items of {len(games)} openings"
    yield Figure(f"{name}, median", float(np.median(pooled)), "s", MODEL, at_most=5, note=note)
    close = sum(bool(np.median(each) <= 5) for each in errors)
    yield Figure.rate("openings whose own median is within 5 s", close, len(games), MODEL)
    budget = Budget(actions=1_000_000 if quick else 5_000_000)
    ends = [
        _find(goals.soonest(game.goal(), game.setting), game.setting, budget).order.makespan_loops
        for game in games
    ]
    in_time = sum(end <= openings.CHECKPOINT_LOOP for end in ends)
    yield Figure.rate(
        "professionals' 4:00 reached by 4:00", in_time, len(games), MODEL, at_least=95
    )
    yield Figure("the same, median", median(ends) / LOOPS_PER_SECOND, "s", MODEL)
