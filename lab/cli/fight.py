"""`holdfast fight`"""

from collections import Counter
from statistics import fmean
from typing import Annotated, Any

import numpy as np
import typer
from sc2.ids.unit_typeid import UnitTypeId

from bot.combat import Outcome, estimate
from bot.errors import InputError
from bot.names import resolve
from bot.rules.catalogue import standard
from bot.rules.clock import LOOPS_PER_SECOND
from bot.rules.wishlist import label
from lab.cli import output
from lab.fights.armies import Army
from lab.fights.bouts import pitched
from lab.fights.controllers import SCRIPTS, managed, scripted
from lab.intervals import rate_interval
from ladder import logs

MOST_BOUTS = 10_000
LARGEST_PLAYED = 300  # units a side that fit on the map

app = output.new_app()
_VERDICTS = {0: "a draw", 1: "the first army wins", 2: "the second army wins"}
_ARMY = 'Such as "20 marines, 2 sieged tanks, stimpack".'


@app.command()
def fight(
    first: Annotated[str, typer.Argument(metavar="ARMY", help=_ARMY)],
    second: Annotated[str, typer.Argument(metavar="ARMY", help="Its opponent.")],
    play: Annotated[
        int, typer.Option(min=0, max=MOST_BOUTS, help="Also play it this many times.")
    ] = 0,
    versus: Annotated[
        str | None, typer.Option(help=f"The second army's script: {', '.join(SCRIPTS)}.")
    ] = None,
    seed: Annotated[int, typer.Option(min=0, help="Picks the positions of played fights.")] = 0,
    as_json: output.Json = False,
) -> None:
    """Predict a fight. With --play, our combat manager plays the first army in the sandbox."""
    armies = Army.parse(first), Army.parse(second)
    script = resolve(versus or SCRIPTS[0], SCRIPTS, "script")
    if versus and not play:
        raise InputError("--versus chooses the opponent of played fights; add --play 10")
    if play and max(sum(army.counts.values()) for army in armies) > LARGEST_PLAYED:
        raise InputError(f"a played army may have at most {LARGEST_PLAYED} units")
    logs.to_terminal()
    report = _predict(armies)
    if play:
        report |= _play(armies, script, play, seed)
    if as_json:
        output.print_json(report)


def _predict(armies: tuple[Army, Army]) -> dict[str, Any]:
    sides = [army.units() for army in armies]
    upgrades = {"our_upgrades": armies[0].upgrades, "their_upgrades": armies[1].upgrades}
    outcome = estimate(standard(), *sides, positions=False, **upgrades)  # type: ignore[arg-type]
    survivors = [
        Counter(map(UnitTypeId, units["type"][alive].tolist()))
        for units, alive in zip(sides, outcome.survivors, strict=True)
    ]
    _show(outcome, survivors)
    return {
        "winner": outcome.winner,
        "margin": outcome.margin,
        "seconds": outcome.loops / LOOPS_PER_SECOND,
        "value": outcome.value,
        "value_left": outcome.value_left,
        "survivors": [{unit.name: count for unit, count in left.items()} for left in survivors],
    }


def _show(outcome: Outcome, survivors: list[Counter[UnitTypeId]]) -> None:
    seconds = outcome.loops / LOOPS_PER_SECOND
    verdict = f"{_VERDICTS[outcome.winner]} after {seconds:.0f} s (margin {outcome.margin:+.2f})"
    output.say(f"Estimate, with both sides attack-moving: {verdict}", "bold")
    table = output.table("Army", "Value", "Value left", "Survivors")
    for side, name in enumerate(("First", "Second")):
        left = ", ".join(f"{count} {label(unit)}" for unit, count in survivors[side].items())
        values = (f"{each[side]:,.0f}" for each in (outcome.value, outcome.value_left))
        table.add_row(name, *values, left or "none")
    output.out.print(table)


def _play(armies: tuple[Army, Army], script: str, count: int, seed: int) -> dict[str, Any]:
    from lab.fights import arena  # the sandbox takes a while to import

    rng = np.random.default_rng(seed)
    bouts = (pitched(rng, *armies, (managed(seed=seed), scripted(script))) for _ in range(count))
    played = arena.play(bouts, seed=seed, upgrades=(armies[0].upgrades, armies[1].upgrades))
    winners, left = [], []
    with output.err.status("Playing in the sandbox") as status:
        for result in played:
            winners.append(result.winner)
            left.append(np.subtract(result.value, result.value_lost))
            status.update(f"Playing in the sandbox: {len(winners)} of {count}")
    wins, means = winners.count(1), [fmean(side) for side in zip(*left, strict=True)]
    low, high = rate_interval(wins, count)
    output.say(
        f"Played in the sandbox against {script}: won {wins} of {count}, drew {winners.count(0)}"
        f" ({wins / count:.0%}; 95% interval {low:.0%} to {high:.0%})",
        "bold",
    )
    output.say(f"Mean value left: {means[0]:,.0f} against {means[1]:,.0f}")
    return {
        "engine": "sandbox",
        "versus": script,
        "played": count,
        "win_rate": wins / count,
        "interval": (low, high),
        "played_value_left": means,
    }
