"""What `holdfast plan` prints."""

from collections.abc import Iterator, Sequence
from typing import Any

from bot.macro.planning.items import GasOrder
from bot.macro.planning.objectives import is_army
from bot.rules.clock import LOOPS_PER_SECOND, clock
from lab.plans import timeline
from lab.plans.build_order import BuildOrder, Played
from lab.plans.goals import label
from lab.plans.order_file import FORMAT_VERSION
from lab.plans.searching import Found
from lab.plans.yardsticks import MODEL


def document(found: Found, deadline: int | None, played: Played | None) -> dict[str, Any]:
    order, gas_orders = list[dict[str, Any]](), []
    for place, (item, supply, start, finish) in enumerate(found.order.entries):
        if isinstance(item, GasOrder):
            gas_orders.append({"action": item.name, "start_loop": start, "before": len(order)})
        else:
            order.append(
                {"item": item.name, "start_loop": start, "finish_loop": finish, "supply": supply}
                | ({"played_loop": played.starts[place]} if played else {})
            )
    result = {
        "version": FORMAT_VERSION,
        "engine": MODEL,
        "rules": found.order.setting.rule_set.name,
        "order": order,
        "gas_orders": gas_orders,
        "makespan_seconds": found.order.makespan_seconds,
        "actions_simulated": found.actions_simulated,
        "search_seconds": found.search_seconds,
        "proved_optimal": found.proved_optimal,
    }
    if deadline is not None:
        army = army_by(found.order, deadline)
        result |= {"deadline_loop": deadline, "army": army, "score": sum(army.values())}
    if played:
        seconds = played.finish_loop and played.finish_loop / LOOPS_PER_SECOND
        result |= {
            "played_engine": "sandbox",
            "played_seconds": seconds,
            "played_army": played.army,
        }
    return result


def lines(found: Found, deadline: int | None, played: Played | None, width: int) -> Iterator[str]:
    """With a `width`, the timeline too."""
    if found.order.entries:
        yield from (*_table(found.order, played.starts if played else None), "")
        yield from (*timeline.text(found.order, width), "") if width else ()
    yield from summary(found, deadline)
    if played and deadline is not None:
        planned, made = sum(army_by(found.order, deadline).values()), sum(played.army.values())
        yield f"Played in the sandbox: {made} of the {planned} units by {clock(deadline)}."
    elif played and played.finish_loop is not None:
        late = played.finish_loop / max(found.order.makespan_loops, 1) - 1
        yield f"Played in the sandbox: {duration(played.finish_loop)}, {late:+.1%} on the plan."


def army_by(order: BuildOrder, deadline: int) -> dict[str, int]:
    return {item.name: count for item, count in order.totals(deadline).items() if is_army(item)}


def _table(order: BuildOrder, played: Sequence[int | None] | None = None) -> Iterator[str]:
    """`played` holds the loop at which each entry was really started."""
    yield "Supply   Time  " + ("Played  " if played else "") + "Item"
    for place, (item, supply, start, _) in enumerate(order.entries):
        really = ""
        if played:
            loop = played[place]
            really = f"{'' if loop is None else clock(loop):>6}  "
        yield f"{supply:>6}  {clock(start):>5}  {really}{label(item)}"


def summary(found: Found, deadline: int | None) -> Iterator[str]:
    order, rule_set = found.order, found.order.setting.mining
    under = f"in the planner's model, under {rule_set.name} rules"
    if deadline is None:
        yield f"Done at {duration(order.makespan_loops)} {under}."
    else:
        totals = order.totals(deadline).items()
        army = ", ".join(f"{label(item)} x{count}" for item, count in totals if is_army(item))
        yield f"By {clock(deadline)}: {army or 'no army'}, {under}."
        yield f"A third worker on a patch adds {rule_set.far_rate:.0f} minerals a minute."
    if found.actions_simulated:
        proof = "proved optimal" if found.proved_optimal else "not proved optimal"
        milliseconds = 1000 * found.search_seconds
        yield f"Simulated {found.actions_simulated:,} actions in {milliseconds:,.0f} ms; {proof}."


def duration(loops: float) -> str:
    return f"{clock(loops)} ({loops / LOOPS_PER_SECOND:.1f} s)"
