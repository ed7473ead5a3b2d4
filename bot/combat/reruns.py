"""Whether the last answer still stands: the reasons to search again."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from bot.combat.battle import Battle, Reach
from bot.combat.perks import OURS
from bot.combat.roster import DEAD, FIGHTER, NOBODY, Fighters
from bot.kernels import Ints, Ints2, helper


class Rerun(IntEnum):
    NO = 0
    SURPRISED = 1  # a target was healed or hit outside the plan, or a shooter in it has fallen
    WINDOW_ENDED = 2
    OUT_OF_REACH = 3
    IN_REACH = 4
    QUEUE_USED_UP = 5
    KILLED_FROM_OUTSIDE = 6
    UNIT_JOINED = 7


_NO, _SURPRISED, _WINDOW_ENDED, _OUT_OF_REACH, _IN_REACH, _USED_UP, _KILLED, _JOINED = map(
    int, Rerun
)
_REGENERATED = 1.0  # life gained that is no surprise


class Plan(NamedTuple):
    """An answer, with the fight as it was when the answer was found."""

    fighters: Fighters  # `target` is used here for each one's place in the present roster
    queues: Ints2
    reach: Reach
    ends: int


NO_PLAN = Plan(np.zeros(0, FIGHTER), np.zeros((0, 1), np.int64), np.zeros((0, 0), bool), 0)


def plan_of(battle: Battle, ends: int) -> Plan:
    ours, total, *_ = battle.roster.size.item()
    fighters = np.frombuffer(bytearray(battle.roster.fighters[:total].tobytes()), FIGHTER)
    fighters["life"] = fighters["start"]  # from here on, as last seen
    return Plan(fighters, battle.queues[:ours].copy(), battle.reach[:ours, :total].copy(), ends)


@helper
def resume(battle: Battle, plan: Plan, dead: Ints, loop: int) -> int:
    """Put what is left of the plan in `battle.queues`, and return the gravest `Rerun` reason."""
    size = battle.roster.size[0]
    reason = _WINDOW_ENDED if loop >= plan.ends else _NO
    if _match(battle, plan) < size.total:
        reason = _JOINED
    for index in range(size.ours):
        for slot in range(battle.queues.shape[1]):
            battle.queues[index, slot] = NOBODY
    for before in range(len(plan.fighters)):
        if plan.fighters[before].target == NOBODY:
            reason = max(reason, _departure(plan, before, dead))
        elif before < len(plan.queues):
            reason = max(reason, _carry_queue(battle, plan, before))
        elif reason == _NO and _is_surprising(battle, plan, before):
            reason = _SURPRISED
    return reason


@helper
def _match(battle: Battle, plan: Plan) -> int:
    """Both rosters are in order of side, then tag. Returns how many fighters they share."""
    fighters, total = battle.roster.fighters, battle.roster.size[0].total
    index = shared = 0
    for before in range(len(plan.fighters)):
        old = plan.fighters[before]
        while index < total and (
            fighters[index].side < old.side
            or (fighters[index].side == old.side and fighters[index].tag < old.tag)
        ):
            index += 1
        found = index < total and fighters[index].tag == old.tag
        old.target = index if found else NOBODY
        shared += found
    return shared


@helper
def _is_surprising(battle: Battle, plan: Plan, before: int) -> bool:
    """Our queues have been carried over by now, so their heads are what we are shooting at."""
    old = plan.fighters[before]
    foe, aimed_at, reached = battle.roster.fighters[old.target], False, False
    for index in range(battle.roster.size[0].ours):
        aimed_at = aimed_at or battle.queues[index, 0] == old.target
        reached = reached or battle.reach[index, old.target]
    change, old.life = foe.start - old.life, foe.start
    unplanned = change < 0.0 and foe.start > DEAD and not aimed_at
    return reached and (unplanned or change > _REGENERATED)


@helper
def _departure(plan: Plan, before: int, dead: Ints) -> int:
    """A death that the plan could have brought about is no surprise."""
    old = plan.fighters[before]
    involved, reached = old.exposed, False
    for index in range(0 if old.side == OURS else len(plan.queues)):
        reached = reached or plan.reach[index, before]
        for slot in range(plan.queues.shape[1]):
            involved = involved or plan.queues[index, slot] == before
    for place in range(len(dead)):
        if dead[place] == old.tag:
            expected = _SURPRISED if old.options else _NO
            return expected if involved or old.start <= DEAD else _KILLED
    return _OUT_OF_REACH if reached or old.options else _NO


@helper
def _carry_queue(battle: Battle, plan: Plan, before: int) -> int:
    index, reason, kept = plan.fighters[before].target, _NO, 0
    for other in range(len(plan.queues), len(plan.fighters)):
        now = plan.fighters[other].target
        if now != NOBODY and battle.reach[index, now] != plan.reach[before, other]:
            reason = max(reason, _IN_REACH if battle.reach[index, now] else _OUT_OF_REACH)
    for slot in range(plan.queues.shape[1] if plan.fighters[before].options else 0):
        now = plan.fighters[plan.queues[before, slot]].target
        if now != NOBODY and battle.reach[index, now] and battle.roster.fighters[now].start > DEAD:
            battle.queues[index, kept] = now
            kept += 1
    used_up = kept == 0 and battle.roster.fighters[index].options > 0
    return _USED_UP if used_up and reason == _NO else reason
