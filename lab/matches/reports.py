"""A match's results for CI: JUnit XML and Markdown."""

import re
from collections.abc import Sequence
from xml.etree import ElementTree

from bot.rules.clock import clock
from lab.matches.spec import GameResult
from lab.matches.standings import HEADERS, Standings


def junit(
    names: Sequence[str], games: Sequence[GameResult], table: Standings, least: float | None
) -> bytes:
    """A case for each game, which passes unless it had an error, and one for the win rate."""
    root = ElementTree.Element("testsuites")
    suite = _add(root, "testsuite", name=f"holdfast match ({table.engine})")
    for name, game in zip(names, games, strict=True):
        seconds = game.cpu_seconds
        case = _add(suite, "testcase", classname=name, name=f"seed {game.seed}", time=seconds)
        if game.failure:
            _add(case, "error", message=game.failure)
        _add(case, "system-out").text = f"{game.result} at {clock(game.game_loops)}"
    if least is not None:
        case = _add(suite, "testcase", classname="match", name=f"win rate of {least:.0%} or more")
        if table.total.win_rate < least:
            _add(case, "failure", message=f"the win rate is {table.total.win_rate:.0%}")
    for count, tag in ("tests", "testcase"), ("errors", "error"), ("failures", "failure"):
        suite.set(count, str(len(list(suite.iter(tag)))))
    ElementTree.indent(root)
    return ElementTree.tostring(root, "utf-8", xml_declaration=True)


def markdown(names: Sequence[str], games: Sequence[GameResult], table: Standings) -> str:
    rows = [[_escaped(cell) for cell in row.cells()] for row in (*table.rows, table.total)]
    rule = ["---", *["--:"] * (len(HEADERS) - 1)]
    lines = [f"## Holdfast match (engine: {table.engine})", ""]
    lines += [f"| {' | '.join(cells)} |" for cells in (HEADERS, rule, *rows)]
    notes = [*map(str, table.comparisons), *failures(names, games)]
    return "\n".join([*lines, "", *(f"- {_escaped(note)}" for note in notes)]).rstrip() + "\n"


def failures(names: Sequence[str], games: Sequence[GameResult]) -> list[str]:
    named = zip(names, games, strict=True)
    return [f"{name}, seed {game.seed}: {game.failure}" for name, game in named if game.failure]


def _add(parent: ElementTree.Element, tag: str, **attributes: object) -> ElementTree.Element:
    texts = {key: _printable(str(value)) for key, value in attributes.items()}
    return ElementTree.SubElement(parent, tag, texts)


def _printable(text: str) -> str:
    return "".join(letter if letter.isprintable() else " " for letter in text)


def _escaped(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>|&~$])", r"\\\1", _printable(text))
