import json
import signal
from pathlib import Path
from zipfile import ZipFile

import pytest

from bot.tanks import TankController
from ladder import pack

pytestmark = pytest.mark.usefixtures("kernels")
BRIEFLY = ("--minutes", 0.05)
CONTRACT = """engine map opponent seed result game_loops errors opponent_errors cpu_seconds step_ms
    marks tanks digest recording"""


def test_a_game_prints_the_contracts_keys_and_leaves_its_files(holdfast):
    outcome = holdfast("play", "--race", "ZERG", "--build", "Rushes", *BRIEFLY, "--json")
    game = outcome.json
    assert outcome.status == 0
    assert set(CONTRACT.split()) <= set(game)
    assert (game["engine"], game["result"], game["errors"]) == ("sandbox", "tie", 0)
    assert game["opponent"].startswith("zerg-rush")
    assert 0 < game["step_ms"]["mean"] <= game["step_ms"]["p99"] <= game["step_ms"]["max"]
    for key in "recording", "log", "report":
        assert Path(game[key]).parent == Path("games")
        assert Path(game[key]).stat().st_size
    assert outcome.err.splitlines()[-1] == f"Report: {game['report']}"


def test_the_seed_alone_decides_the_digest(holdfast, launch):
    options = ("play", "--minutes", 0.5, "--json", "--seed")
    elsewhere = launch(*options, 1, PYTHONHASHSEED="12345")
    first, other = (holdfast(*options, seed).json["digest"] for seed in (1, 2))
    assert json.loads(elsewhere.communicate()[0])["digest"] == first != other


@pytest.mark.parametrize("opponent", ["Idle", "self", "Twelve Pool"])
def test_named_opponents(holdfast, opponent):
    game = holdfast("play", "--opponent", opponent, *BRIEFLY, "--json").json
    assert game["opponent"].startswith(opponent.lower().replace(" ", "-"))
    assert (game["result"], game["opponent_errors"]) == ("tie", 0)


def test_an_error_that_the_bot_survives_still_fails_the_game(holdfast, monkeypatch):
    monkeypatch.setattr(TankController, "step", lambda *_: 1 / 0)
    outcome = holdfast("play", "--opponent", "idle", *BRIEFLY, "--json")
    assert (outcome.status, outcome.json["result"]) == (1, "tie")
    assert outcome.json["errors"] > 10
    assert "ZeroDivisionError" in Path(outcome.json["log"]).read_text()


def test_a_class_plays_with_its_race_and_its_own_bot_package(holdfast, guest, tmp_path):
    (tmp_path / "bot").mkdir()
    (tmp_path / "bot" / "player.py").write_text("WORD = 'theirs'")
    opponent = guest(
        "from bot.player import WORD; print(WORD, self.race); await self.client.leave()"
    )
    outcome = holdfast("play", "--opponent", opponent, "--race", "protoss", "--json")
    assert (outcome.status, outcome.json["result"]) == (0, "victory")
    assert "theirs Race.Protoss" in next(tmp_path.glob("games/*.opponent.log")).read_text()


def test_an_opponent_that_crashes_is_an_error(holdfast, guest):
    outcome = holdfast("play", "--opponent", guest("raise KeyError('oops')"), "--json")
    assert (outcome.status, outcome.json["opponent_errors"]) == (1, 1)
    assert "KeyError: 'oops'" in outcome.err


def test_a_wrong_class_is_bad_input(holdfast, guest):
    outcome = holdfast("play", "--opponent", guest("pass") + "s")
    assert outcome.status == 2
    assert outcome.err.endswith("no BotAI called 'Guests', only: Guest\n")


def test_an_earlier_version_plays_from_a_zip_of_its_folder(holdfast, tmp_path):
    pack.copy_sources(tmp_path / "outer" / "Holdfast")
    pack.zip_folder(tmp_path / "outer", tmp_path / "last.zip")
    game = holdfast("play", "--opponent", "last.zip", *BRIEFLY, "--json").json
    assert (game["opponent"], game["result"], game["failure"]) == ("last.zip", "tie", None)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--map Bastoin", "did you mean 'Bastion'"),
        ("--map broken.xz", "broken.xz"),
        ("--config bad.toml", "calm_stepp"),
        ("--config absent.toml", "absent.toml"),
        ("--race zreg", "did you mean 'Zerg'"),
        ("--difficulty veryhart", "did you mean 'VeryHard'"),
        ("--opponent idel", "did you mean 'idle'"),
        ("--opponent absent.py:Bot", "no file absent.py"),
        ("--opponent empty.zip", "no run.py"),
        ("--opponent idle --build rush", "--build"),
        ("--seed -1", "--seed"),
        ("--minutes nan", "--minutes"),
        ("--out bad.toml", "bad.toml"),
        ("--engine sc2", "holdfast doctor"),
    ],
)
def test_bad_input_is_one_line_and_leaves_nothing(holdfast, tmp_path, arguments, message):
    (tmp_path / "broken.xz").write_text("no capture")
    (tmp_path / "bad.toml").write_text("[play]\ncalm_stepp = 4")
    ZipFile(tmp_path / "empty.zip", "w").close()
    outcome = holdfast("play", *arguments.split())
    assert outcome.status == 2
    [line] = outcome.err.splitlines()
    assert message in line
    assert not (tmp_path / "games").exists()


def test_ctrl_c_ends_an_opponent_that_hangs(launch, guest, tmp_path, eventually, all_gone):
    game = launch("play", "--opponent", guest("pathlib.Path('stuck').touch(); time.sleep(600)"))
    eventually((tmp_path / "stuck").exists)
    family = game.children(recursive=True)
    game.send_signal(signal.SIGINT)
    assert "Traceback" not in game.communicate(timeout=30)[1]
    assert game.returncode == 130
    assert family
    assert all_gone(family)
