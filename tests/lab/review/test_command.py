import shutil
from pathlib import Path

import pytest
from sc2.data import Result
from sc2.ids.unit_typeid import UnitTypeId as U

from lab.bench._stage import Stage
from lab.review import sources
from lab.review.report import write_report

SMALL = "pro_5-0-8_tvt_01.SC2Replay"


@pytest.fixture
def finished(new_game):
    def play(name, result=Result.Defeat, **about):
        game = new_game(name, **about)
        game.journal.note(0, "strategy", "", "bio", "the default")
        game.kill(game.scvs[:5])
        game.play(32)
        game.finish(result)
        return game.path

    return play


def test_the_verdict_names_the_engine_the_findings_and_the_page(holdfast, finished):
    outcome = holdfast("review", finished("lost", opponent="rusher"))
    assert outcome.status == 0
    assert "Holdfast (Terran) lost to rusher (Zerg)" in outcome.out
    assert "engine: script" in outcome.out
    assert "Lost 5 workers" in outcome.out
    assert Path(outcome.out.split("Report: ")[1].strip()).exists()


def test_json_has_the_keys_of_the_contract(holdfast, finished):
    (review,) = holdfast("review", finished("lost"), "--json", "--out", "pages").json["reviews"]
    assert (Path(review["report"]), review["game_loops"]) == (Path("pages/lost.html"), 40)
    assert [each["result"] for each in review["players"]] == ["defeat", "victory"]
    assert {"id", "race", "build_order", "marks", "tanks"} <= set(review["players"][0])


def test_a_report_goes_beside_its_recording(finished):
    recording = finished("lost")
    assert write_report(recording) == recording.with_suffix(".html")
    assert "Lost 5 workers" in recording.with_suffix(".html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "No such file"),
        (b"", "empty"),
        (b"<html>404</html>", "neither a StarCraft II replay nor"),
        (b"MPQ\x1b\x00\x02", "truncated"),
        (b"holdfast recording 1\nnonsense", "cut off"),
    ],
)
def test_a_bad_file_is_named_and_the_others_go_on(holdfast, finished, tmp_path, content, cause):
    bad = tmp_path / "bad.SC2Replay"
    if content is not None:
        bad.write_bytes(content)
    outcome = holdfast("review", bad, finished("good"), "--json")
    assert outcome.status == 2
    assert cause in outcome.err
    assert len(outcome.json["reviews"]) == len(outcome.json["skipped"]) == 1


def test_an_oversized_file_and_an_empty_folder_are_refused(holdfast, tmp_path):
    assert "no .SC2Replay" in holdfast("review", tmp_path).err
    with (tmp_path / "big.SC2Replay").open("wb") as file:
        file.truncate(50 * sources.LARGEST_FILE)
    outcome = holdfast("review", tmp_path)
    assert (outcome.status, "larger than" in outcome.err) == (2, True)


def test_names_stay_text_in_the_terminal(holdfast, finished):
    outcome = holdfast("review", finished("game", opponent="[bold]x[/]\x1b[2J", map="a\nb"))
    assert "[bold]x[/]" in outcome.out
    assert "\x1b" not in outcome.out
    assert "a\nb" not in outcome.out


def test_a_folder_gets_an_index_from_several_processes(holdfast, finished, tmp_path):
    finished("run/a/game", opponent="rusher")
    finished("run/b/game", opponent="rusher")
    finished("run/index", Result.Victory, opponent="turtle")
    (tmp_path / "run" / "junk.sc2replay").write_text("junk")
    outcome = holdfast("review", "run", "--workers", 2)
    assert outcome.status == 0
    assert "Holdfast: won 1 of 3" in outcome.out
    assert "Worker losses: in 2 of 2 defeats" in outcome.out
    pages = {page.name for page in (tmp_path / "reviews").iterdir()}
    assert pages == {"game.html", "game-2.html", "index.html", "index-2.html"}
    index = (tmp_path / "reviews" / "index.html").read_text(encoding="utf-8")
    assert all(word in index for word in ("rusher", "turtle", "bio", "junk.sc2replay"))


def test_the_index_takes_the_side_of_the_player_asked_for(holdfast, finished):
    files = finished("a", opponent="Big Rush"), finished("b", opponent="turtle")
    assert "Big Rush: won 1 of 1" in holdfast("review", *files, "--player", "bigrush").out
    assert "did you mean 'turtle'" in holdfast("review", *files, "--player", "turtel").err


def test_a_game_played_in_the_sandbox_is_reviewed(holdfast):
    game = holdfast("play", "--engine", "sandbox", "--opponent", "idle", "--minutes", 1, "--json")
    (review,) = holdfast("review", game.json["recording"], "--json").json["reviews"]
    assert review["engine"] == "sandbox"
    assert review["game_loops"] == pytest.approx(game.json["game_loops"], abs=8)
    ours = next(player for player in review["players"] if player["name"] == "Holdfast")
    first, *later = ours["build_order"]
    assert (ours["result"], first["item"]) == ("tie", "SCV")
    assert first["start_loop"] < 100
    assert "SUPPLYDEPOT" in {step["item"] for step in later}


def record_structures(replay, path, shift):
    timeline, stage = sources.read(replay), Stage(path)
    for life in timeline.players[0].lives:
        if life.kind.is_structure:
            loop, (x, y) = life.places[0]
            stage.play(loop - stage.loop)
            stage.add("own", U(life.forms[0][1].id), at=(x + 0.5 + shift, y + 0.5))
    stage.journal.note(stage.loop, "stance", "main", "attack", "only the recording knows")
    stage.play(timeline.game_loops - stage.loop)
    stage.finish(Result.Victory)


def test_a_replay_is_joined_with_its_own_recording_and_no_other(holdfast, replays, tmp_path):
    replay = shutil.copy(replays / SMALL, tmp_path / "12345.SC2Replay")
    record_structures(replay, tmp_path / "ours.holdfast", shift=0)
    record_structures(replay, tmp_path / "12345.holdfast", shift=5)
    other, both = holdfast("review", ".", "--json", "--workers", 1).json["reviews"]
    assert (other["files"], both["files"]) == (
        ["12345.holdfast"],
        ["12345.SC2Replay", "ours.holdfast"],
    )
    assert [player["fogged"] for player in both["players"]] == [False, False]
    assert "only the recording knows" in Path(both["report"]).read_text(encoding="utf-8")
