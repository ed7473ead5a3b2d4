"""What every command prints with: results on standard output, all else on standard error."""

import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import PurePath
from typing import Annotated, Any, TextIO

import typer
from rich import box
from rich.console import Console
from rich.table import Table

# Markup is off so that users' text stays text. Colour with `style=` or `rich.text.Text`.
out = Console(markup=False, emoji=False, highlight=False)
err = Console(markup=False, emoji=False, highlight=False, stderr=True)

Json = Annotated[bool, typer.Option("--json", help="Print one JSON document and nothing else.")]

_reserved: list[TextIO] = []


def new_app(**settings: Any) -> typer.Typer:
    return typer.Typer(
        add_completion=False,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
        **settings,
    )


@contextmanager
def reserved() -> Iterator[None]:
    """Keep standard output for `print_json`; whatever else is printed goes to standard error."""
    _reserved.append(sys.stdout)
    try:
        with redirect_stdout(sys.stderr):
            yield
    finally:
        _reserved.pop()


def print_json(document: Any) -> None:
    text = json.dumps(document, indent=2, default=_plain)
    print(text, file=_reserved[-1] if _reserved else sys.stdout, flush=True)


def say(line: str, style: str = "") -> None:
    """One line of a result, never wrapped, so that paths and commands can be copied."""
    out.print(line, style=style, soft_wrap=True)


def complain(message: str) -> None:
    err.print(f"error: {message}", style="red", soft_wrap=True)


def table(*headers: str, title: str | None = None) -> Table:
    return Table(*headers, title=title, box=box.SIMPLE_HEAD, title_justify="left", pad_edge=False)


def _plain(value: Any) -> Any:
    return str(value) if isinstance(value, PurePath) else value.tolist()
