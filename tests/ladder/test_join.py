"""The packed sources, started as the ladder starts them."""

import sys
from pathlib import Path

import pytest

from bot.strategy.book import Book, Game
from lab.matches.rehearsal import OPPONENT_ID, rehearse
from lab.matches.spec import GameSpec
from ladder import pack

PYTHON = Path(sys.executable)
IDLE = GameSpec(opponent="idle", minutes=0.3)
JOINS = """
import asyncio, sys
from sc2.bot_ai import BotAI
from sc2.client import Client
from sc2.data import Race
from ladder.arguments import Invitation
from ladder.client import address, connect, ports_after

async def main(given):
    async with connect(address(given.host, given.port)) as socket:
        await Client(socket).join_game("x", Race.Terran, portconfig=ports_after({start}))

asyncio.run(main(Invitation.parse(sys.argv)))
"""


@pytest.fixture
def stage(tmp_path):
    pack.copy_sources(tmp_path / "stage")
    return tmp_path / "stage"


def test_with_kernels_that_cannot_load_it_says_so_plays_and_books_the_tie(stage, tmp_path):
    (stage / "holdfast_kernels.so").write_text("built for another Python")
    for forbidden in "numba", "lab":
        (stage / f"{forbidden}.py").write_text("raise SystemExit('not on the ladder')")
    game = rehearse(stage, PYTHON, IDLE, tmp_path / "out")
    assert game.problems() == ["the compiled kernels did not load"]
    assert game.conduct.verdict == "tie"
    assert "plain Python" in (game.folder / "output.log").read_text()
    assert Book(game.folder / "data", OPPONENT_ID).games == [Game("standard", "tie")]
    assert (game.folder / "logs" / "game.holdfast").stat().st_size


@pytest.mark.parametrize(
    ("script", "verdict"),
    [
        ("raise SystemExit('no such module')", "InitializationError"),
        (JOINS.format(start="given.start_port + 10"), "Error"),
        (JOINS.format(start="given.start_port"), "Crash"),
    ],
    ids=["exits", "wrong ports", "drops the socket"],
)
def test_a_rehearsal_fails_where_the_ladder_would(stage, tmp_path, script, verdict):
    (stage / "run.py").write_text(script)
    problems = rehearse(stage, PYTHON, IDLE, tmp_path / "out").problems()
    assert f"the ladder would record {verdict}" in problems
