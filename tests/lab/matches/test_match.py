import json
import sys
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import portpicker
import psutil
import pytest

from lab.matches import processes, series, store, worker

MATCH = ("match", "--opponent", "idle", "--minutes", 0.05, "--json")


@pytest.fixture
def scripted(monkeypatch):
    """Replaces the games themselves. Returns the list of those that were played."""
    played = []

    def script(outcome):
        def run(job, stop):
            played.append(job.spec)
            result = replace(job.heading, **outcome(job.spec))
            store.save(job.files, result)
            return result

        monkeypatch.setattr(worker, "run", run)
        monkeypatch.setattr(series, "fill_cache", lambda *_: None)
        return played

    return script


def test_the_table_its_files_and_the_exit_status(holdfast, scripted, tmp_path):
    played = scripted(lambda spec: {"result": "victory" if spec.seed < 4 else "defeat"})
    options = "--race zerg --race protoss --map bastion --map longreach --games 5 --junit a/j.xml"
    outcome = holdfast("match", *options.split(), "--min-win-rate", 0.8, "--json")
    assert (outcome.status, len(set(played)), outcome.json["win_rate"]) == (0, 20, 0.8)
    assert outcome.json["interval"] == pytest.approx([0.584, 0.919], abs=0.001)
    assert [row["wins"] for row in outcome.json["rows"]] == [4] * 4
    summary = (tmp_path / "games/match/summary.md").read_text()
    assert "| All | 20 | 16 | 4 | 0 | 0 | 80% | 58% to 92% |" in summary
    assert holdfast("match", *options.split(), "--min-win-rate", 0.81).status == 1
    [suite] = ElementTree.parse(tmp_path / "a/j.xml").getroot()
    assert [suite.get(count) for count in ("tests", "failures", "errors")] == ["21", "1", "0"]


def test_a_victory_with_an_error_is_no_win_and_its_text_stays_text(holdfast, scripted, tmp_path):
    scripted(lambda _: {"result": "victory", "failure": "<b> | [red]x[/] \x1b\n&"})
    outcome = holdfast(*MATCH, "--games", 1, "--junit", "j.xml")
    assert (outcome.status, outcome.json["win_rate"], outcome.json["errors"]) == (1, 0, 1)
    assert ElementTree.parse("j.xml").find(".//error").get("message") == "<b> | [red]x[/]   &"
    assert r"\<b\> \| \[red\]x" in (tmp_path / "games/match/summary.md").read_text()


def test_only_games_that_are_missing_damaged_or_out_of_date_are_played(
    holdfast, scripted, tmp_path
):
    played = scripted(lambda spec: {"result": "error" if spec.seed == 2 else "victory"})

    def seeds_played(*options):
        played.clear()
        holdfast(*MATCH, "--config", "mine.toml", *options)
        return sorted(spec.seed for spec in played)

    (tmp_path / "mine.toml").write_text("[play]\ncalm_step = 4")
    assert seeds_played("--games", 3) == [0, 1, 2]
    next(tmp_path.glob("games/match/*_0_*.json")).write_text('{"version": 1, "eng')
    assert seeds_played("--games", 4) == [0, 2, 3]
    assert seeds_played("--seed", 1, "--fresh") == [1]
    (tmp_path / "mine.toml").write_text("[play]\ncalm_step = 6")
    assert seeds_played("--games", 2) == [0, 1]


def test_two_configs_are_compared_on_the_same_seeds(holdfast, scripted, tmp_path):
    (tmp_path / "new.toml").touch()
    scripted(lambda spec: {"result": "victory" if spec.config or spec.seed < 2 else "defeat"})
    document = holdfast(*MATCH, "--config", "default", "--config", "new.toml", "--games", 8).json
    [comparison] = document["comparisons"]
    assert (comparison["pairs"], comparison["gained"], comparison["lost"]) == (8, 6, 0)
    assert comparison["p_value"] == pytest.approx(2 / 2**6)
    assert [row["name"] for row in document["rows"]] == [
        "idle, Bastion, default",
        "idle, Bastion, new.toml",
    ]


def test_rows_keep_namesakes_apart_and_count_no_game_twice(holdfast, scripted):
    scripted(lambda _: {"result": "victory"})
    options = "--opponent zerg-rush --race zerg --race protoss --games 3"
    rows = holdfast(*MATCH, *options.split()).json["rows"]
    assert {row["name"]: row["games"] for row in rows} == {
        "idle Zerg, Bastion": 3,
        "idle Protoss, Bastion": 3,
        "zerg-rush Hard, Bastion": 3,
    }


def test_too_many_games_are_refused(holdfast):
    assert holdfast(*MATCH, "--games", 20_000, "--map", "a", "--map", "b").status == 2


@pytest.mark.parametrize(
    ("game", "failure"),
    [("import time; time.sleep(600)", "timed out"), ("import os; os._exit(9)", "status 9")],
)
def test_a_game_that_hangs_or_dies_is_an_error_and_the_rest_go_on(
    holdfast, monkeypatch, game, failure
):
    monkeypatch.setattr(series, "fill_cache", lambda *_: None)
    monkeypatch.setattr(processes, "module_command", lambda *_: [sys.executable, "-c", game])
    outcome = holdfast(*MATCH, "--games", 2, "--timeout", 1, "--workers", 2)
    assert (outcome.status, outcome.json["win_rate"]) == (1, 0)
    assert [failure in game["failure"] for game in outcome.json["games"]] == [True, True]


def test_a_killed_match_leaves_no_process_and_resumes(
    launch, holdfast, tmp_path, eventually, all_gone
):
    match = launch(*MATCH, "--games", 2, "--workers", 1)
    [first] = eventually(lambda: list(tmp_path.glob("games/match/*.json")))
    saved, family = json.loads(first.read_bytes()), eventually(match.children)
    match.kill()
    assert all_gone(family)
    outcome = holdfast(*MATCH, "--games", 2)
    assert outcome.err.count("saved earlier") == 1
    assert [game["result"] for game in outcome.json["games"]] == ["tie", "tie"]
    assert {"version": 1, **outcome.json["games"][0]} == saved


def test_a_cluster_that_loses_a_worker_brings_every_recording_back(launch, tmp_path, eventually):
    pytest.importorskip("distributed")
    port = portpicker.pick_unused_port()
    address = f"tcp://127.0.0.1:{port}"
    local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    root = Path(series.__file__).parents[2]

    def dask(name, *arguments):
        command = [sys.executable, "-m", "dask", *arguments, *local]
        return processes.child(command, tmp_path / name, root)

    worker_options = "worker", address, "--nthreads", "1", "--no-nanny"
    (tmp_path / "mine.toml").write_text("[play]\ncalm_step = 8")
    with (
        dask("scheduler", "scheduler", "--port", str(port)),
        dask("doomed", *worker_options) as doomed,
    ):
        match = launch(*MATCH, "--games", 2, "--config", "mine.toml", "--scheduler", address)
        eventually(psutil.Process(doomed.pid).children)
        with dask("survivor", *worker_options):
            doomed.kill()
            out, err = match.communicate(timeout=120)
    assert match.returncode == 0, err
    games = json.loads(out)["games"]
    assert [(game["seed"], game["result"], game["game_loops"]) for game in games] == [
        (0, "tie", 72),
        (1, "tie", 72),
    ]
    assert all((tmp_path / game["recording"]).stat().st_size for game in games)
