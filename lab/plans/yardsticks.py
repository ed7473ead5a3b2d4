"""The problems that the planner is measured on. The network is never trained on them."""

from typing import NamedTuple

from sc2.ids.unit_typeid import UnitTypeId as U

from bot.kernels import Record
from bot.macro.planning.items import ACTIONS
from bot.macro.planning.rules import BUILD_MARINES, BUILD_MARINES_LOOPS
from bot.macro.planning.search import Search
from bot.macro.planning.solve import TREE_NODES, decide_stepwise
from bot.macro.planning.tree import Tree
from lab.plans import goals
from lab.plans.build_order import timed
from lab.plans.setting import Setting

MODEL = "planner model"
POLICY_STEPS = 8  # of a guided rollout, before the network's value ends it


class Yardstick(NamedTuple):
    """Makespans in seconds, under the simple rules."""

    goal: str
    peer: float  # libvoxelbot's, after 1 s of search (10 s for the last goal)
    best_known: float  # from long annealing, before this planner


GOALS = (
    Yardstick("25 marines", 210.6, 210.3),
    Yardstick("2 tanks, 12 marines", 210.9, 207.8),
    Yardstick("16 marines, 2 medivacs", 227.3, 222.9),
    Yardstick("3 command centers, 45 scvs, 30 marines, 4 tanks", 345.2, 323.8),
)


def marines_stepwise(
    iterations: int,
    rollout: int,
    seed: int,
    network: Record | None = None,
    policy_steps: int = POLICY_STEPS,
) -> int:
    """The BuildMarines score with so many iterations of MCTS for each decision."""
    setting = Setting(BUILD_MARINES)
    search = Search(goals.most_by("marines", BUILD_MARINES_LOOPS, setting), seed, network)
    decided = decide_stepwise(
        search, Tree(TREE_NODES, rollout=rollout, policy_steps=policy_steps), iterations
    )
    order = timed((ACTIONS[item] for item in decided), setting)
    return order.totals(BUILD_MARINES_LOOPS)[U.MARINE]
