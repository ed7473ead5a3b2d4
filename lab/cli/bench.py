"""`holdfast bench`"""

import importlib
from dataclasses import asdict
from types import ModuleType
from typing import Annotated

import typer
from rich.text import Text

from bot.names import resolve
from lab import bench
from lab.bench import Figure
from lab.cli import output
from ladder import logs
from ladder.errors import RunError

app = output.new_app()
_VERDICTS = {True: ("  met  ", "green"), False: ("MISSED ", "red"), None: ("       ", "")}


@app.command()
def measure(
    topics: Annotated[list[str] | None, typer.Argument(help="All of them by default.")] = None,
    quick: Annotated[bool, typer.Option("--quick", help="Small samples, rough figures.")] = False,
    check: Annotated[bool, typer.Option("--check", help="Exit 1 if a target is missed.")] = False,
    listing: Annotated[bool, typer.Option("--list", help="Describe the topics.")] = False,
    as_json: output.Json = False,
) -> None:
    """Measure the figures that the documentation quotes."""
    names = [resolve(typed, bench.topics(), "topic") for typed in topics or bench.topics()]
    modules = {name: importlib.import_module(f"lab.bench.{name}") for name in names}
    logs.to_terminal()
    rows, skipped = [], {}
    for name, module in modules.items():
        output.say(f"{name}: {_summary(module)}", "" if listing else "bold")
        try:
            for figure in () if listing else module.run(quick):
                output.out.print(_line(figure), soft_wrap=True)
                rows.append({"topic": name, **asdict(figure), "met": figure.met})
        except bench.Skipped as reason:
            skipped[name] = str(reason)
            output.say(f"skipped: {reason}", "yellow")
    if as_json:
        output.print_json({"quick": quick, "figures": rows, "skipped": skipped})
    missed = [row["name"] for row in rows if row["met"] is False]
    if check and missed:
        raise RunError(f"missed: {'; '.join(missed)}")


def _summary(module: ModuleType) -> str:
    return (module.__doc__ or "").partition("\n")[0]


def _line(figure: Figure) -> Text:
    remarks = [figure.engine]
    if figure.interval:
        remarks.append(f"95%: {_number(figure.interval[0])} to {_number(figure.interval[1])}")
    for words, bound in ("at least", figure.at_least), ("at most", figure.at_most):
        if bound is not None:
            remarks.append(f"target {words} {_number(bound)}")
    return Text.assemble(
        _VERDICTS[figure.met],
        f"{figure.name}: ",
        (f"{_number(figure.value)} {figure.unit}".strip(), "bold"),
        (f"  ({'; '.join(filter(None, [*remarks, figure.note]))})", "dim"),
    )


def _number(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.4g}"
