"""`holdfast plan`"""

import math
import re
from pathlib import Path
from typing import Annotated, Any

import typer

from bot.errors import InputError
from bot.files import write_atomically
from bot.kernels import Record
from bot.macro.planning import weights
from bot.macro.planning.budget import Budget
from bot.macro.planning.parallel import METHODS, TREE
from bot.macro.planning.position import START_WORKERS
from bot.macro.planning.rules import BUILD_MARINES, BUILD_MARINES_LOOPS, RULE_SETS
from bot.names import resolve
from bot.rules import wishlist
from lab.cli import output
from lab.plans import goals, order_file, report, timeline
from lab.plans.build_order import Played
from lab.plans.searching import Found, Options, find
from lab.plans.setting import Setting
from ladder.errors import RunError

app = output.new_app()
_LONGEST_BUDGET_MS = 3_600_000
_MOST_WORKERS = 64
_MOST_ACTIONS = 10**11


def _option(text: str, *names: str, **limits: Any) -> Any:
    return typer.Option(*names, help=text, **limits)


@app.command()
def plan(
    goal: Annotated[
        list[str] | None, typer.Argument(help='Totals to reach, such as "25 marines, stimpack".')
    ] = None,
    budget_ms: Annotated[
        float, _option("How long to search.", min=0.1, max=_LONGEST_BUDGET_MS)
    ] = 1000,
    actions: Annotated[
        int | None,
        _option("Simulate this many actions instead: repeatable.", min=1, max=_MOST_ACTIONS),
    ] = None,
    search: Annotated[str, _option("mcts, dfbb (can prove optimality) or plain.")] = "mcts",
    rules: Annotated[str, _option("game, simple or buildmarines.")] = "game",
    seed: Annotated[int, _option("Of the search, and of --verify.")] = 0,
    by: Annotated[str | None, _option("Make the most of GOAL by a time, such as 6:00.")] = None,
    order: Annotated[Path | None, _option("Time the order in this file; no search.")] = None,
    verify: Annotated[bool, _option("Play the plan in the sandbox.", "--verify")] = False,
    draw: Annotated[bool, _option("Draw a timeline in the terminal.", "--timeline")] = False,
    svg: Annotated[Path | None, _option("Write the timeline to this SVG file.")] = None,
    workers: Annotated[int, _option("Threads to search on.", min=1, max=_MOST_WORKERS)] = 1,
    parallel: Annotated[str, _option("How they share it: root, leaf or tree.")] = TREE,
    guided: Annotated[bool, _option("Guide mcts by the learned network.")] = True,
    network: Annotated[Path | None, _option("Weights from `holdfast train`.")] = None,
    map_name: Annotated[str, _option("The map for --verify.", "--map")] = "",
    speed_mining: Annotated[bool, _option("Mine as the bot does.", "--speed-mining")] = False,
    start_workers: Annotated[int, _option("12, or 8 as in patch 5.0.16.")] = START_WORKERS,
    as_json: output.Json = False,
) -> None:
    """Find the fastest build order to a goal, or time one of your own."""
    if start_workers not in (8, START_WORKERS):
        raise InputError("--start-workers must be 8 or 12")
    if math.isnan(budget_ms):
        raise InputError("--budget-ms must be a number")
    setting = Setting(RULE_SETS[resolve(rules, RULE_SETS, "rule set")], start_workers, speed_mining)
    text = " ".join(goal or [])
    deadline = goals.parse_time(by) if by is not None else None
    if setting.rule_set == BUILD_MARINES and not re.search(r"\d", text) and not order:
        text, deadline = text or "marines", deadline or BUILD_MARINES_LOOPS
    if order:
        found = Found(order_file.read(order, setting))
    else:
        search = resolve(search, Options.SEARCHES, "search")
        guide = _guide(setting, network, guided and search == "mcts")
        options = Options(search, seed, workers, resolve(parallel, METHODS, "method"), guide)
        found = _search(text, deadline, setting, Budget(budget_ms / 1000, actions), options)
    short = _shortfall(found, text) if order and text else ""
    if svg:
        title = f"{text or order}: {next(report.summary(found, deadline))}"
        write_atomically(svg, timeline.svg(found.order, " ".join(title.split())))
    played = _play(found, deadline, seed, map_name) if verify else None
    if as_json:
        output.print_json(report.document(found, deadline, played))
    else:
        for line in report.lines(found, deadline, played, output.out.width if draw else 0):
            output.say(line)
    if played and played.finish_loop is None:
        raise RunError("the bot did not finish the plan in the sandbox")
    if short:
        raise RunError(f"the order does not reach the goal: it lacks {short}")


def _search(
    text: str, deadline: int | None, setting: Setting, budget: Budget, options: Options
) -> Found:
    if not text.strip():
        raise InputError('give a goal such as "25 marines, stimpack", or --order FILE')
    if deadline is None:
        problem = goals.soonest(wishlist.parse(text), setting)
    else:
        problem = goals.most_by(text, deadline, setting)
    return find(problem, setting, budget, options, output.err.print)


def _shortfall(found: Found, goal: str) -> str:
    totals = found.order.totals()
    lacking = {item: count - totals[item] for item, count in wishlist.parse(goal).items()}
    return ", ".join(f"{goals.label(item)} x{n}" for item, n in lacking.items() if n > 0)


def _guide(setting: Setting, path: Path | None, wanted: bool) -> Record | None:
    if path and not wanted:
        raise InputError("--network guides --search mcts, and not with --no-guided")
    rule_set = setting.rule_set
    return weights.load(path or weights.shipped(rule_set), rule_set) if wanted else None


def _play(found: Found, deadline: int | None, seed: int, map_name: str) -> Played:
    # Imported late, since the sandbox takes a second to load.
    from lab.matches.warming import warm_sandbox
    from lab.plans.verify import play

    warm_sandbox(output.err.print)
    return play(found.order, deadline, seed, map_name)
