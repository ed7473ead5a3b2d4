"""`holdfast train`"""

import importlib.util
import time
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from rich.progress import Progress

from bot.errors import InputError
from bot.files import write_atomically
from bot.macro.planning.rules import RULE_SETS
from bot.names import resolve
from lab.cli import output
from lab.plans import chart
from lab.plans.setting import Setting

if TYPE_CHECKING:
    from lab.plans.training.trainer import Generation

app = output.new_app()


@app.command()
def train(
    out: Annotated[
        Path | None, typer.Option(help="The weights; training resumes from them. RULES.npz")
    ] = None,
    rules: Annotated[str, typer.Option(help="game, simple or buildmarines.")] = "game",
    generations: Annotated[int, typer.Option(min=1, help="To reach, in all.")] = 30,
    minutes: Annotated[
        float, typer.Option(min=0, help="Start no generation that would end later.")
    ] = 18,
    problems: Annotated[int, typer.Option(min=4, max=10_000, help="In a generation.")] = 400,
    actions: Annotated[
        int, typer.Option(min=1, max=10**9, help="Of search for each problem.")
    ] = 400_000,
    workers: Annotated[int, typer.Option(min=1, max=64, help="Threads.")] = 2,
    seed: int = 0,
    as_json: output.Json = False,
) -> None:
    """Train the planner's policy and value network by self-play."""
    if not all(map(importlib.util.find_spec, ("jax", "optax"))):
        raise InputError('training needs JAX and Optax: pip install -e ".[train]"')
    from lab.plans.training.trainer import Course, Trainer

    setting = Setting(RULE_SETS[resolve(rules, RULE_SETS, "rule set")])
    path = out or Path(f"{setting.rule_set.name}.npz")
    picture = path.with_name(f"{path.stem}-curve.svg")
    end, took = time.monotonic() + 60 * minutes, 0.0
    trainer = Trainer(path, setting, Course(problems, actions, workers, seed))
    output.say("Generation  Examples  Agrees with the search  Value error")
    for number, generation in enumerate(trainer.curve, 1):
        output.say(_row(number, generation), "dim")
    while len(trainer.curve) < generations and (not took or time.monotonic() + took < end):
        began = time.monotonic()
        with Progress(
            console=output.err, transient=True, disable=not output.err.is_terminal
        ) as bar:
            task = bar.add_task(f"Generation {len(trainer.curve) + 1}", total=problems)
            generation = trainer.advance(partial(bar.advance, task))
        output.say(_row(len(trainer.curve), generation))
        write_atomically(picture, _learning_curve(trainer.curve))
        took = time.monotonic() - began
    output.say(f"Use it with: holdfast plan GOAL --rules {setting.rule_set.name} --network {path}")
    if as_json:
        curve = [generation._asdict() for generation in trainer.curve]
        output.print_json({"weights": path, "picture": picture, "curve": curve})


def _row(number: int, marks: "Generation") -> str:
    return (
        f"{number:>10}  {marks.examples:>8,}  {marks.agreement:>22.1%}  {marks.value_error:>11.0f}"
    )


def _learning_curve(curve: list["Generation"]) -> str:
    series = {
        "Disagreement, %": [100 * (1 - marks.agreement) for marks in curve],
        "Value error, % of first": [100 * m.value_error / curve[0].value_error for m in curve],
    }
    ticks = [str(number + 1) for number in range(len(curve))]
    return chart.lines("Errors on problems not trained on", "Generation", ticks, series)
