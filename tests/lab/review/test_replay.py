import json
import random
from collections import defaultdict

import mpyq
import pytest

from bot.errors import InputError
from lab.review import sources
from lab.review.archive import Streams, protocol_of
from lab.review.builds import build_order
from lab.review.replay import timeline_of
from lab.review.versioned import tracker_events

SMALL = "bot_3-16-1_tvp_01.SC2Replay"


def streams(players):
    details = {"m_title": b"Arena", "m_playerList": [{"m_name": b"", "m_result": 0}] * players}
    return Streams((5, 0, 14), 1344, {}, details, [], [])


def test_a_team_game_is_named():
    with pytest.raises(InputError, match="team or free-for-all game of 4"):
        timeline_of(streams(4))


def test_a_replay_with_no_tracker_events_tells_what_it_can():
    with pytest.raises(InputError, match=r"no tracker events.*on Arena, 1:00"):
        timeline_of(streams(2))


@pytest.mark.parametrize(
    "name", ["bot_4-10-1_tvp_01", "pro_4-10-4_tvt_06", "pro_5-0-8_tvt_01", "pro_5-0-16_tvp_01"]
)
def test_start_loops_equal_the_known_openings(real_data, replays, name):
    timeline = sources.read(replays / f"{name}.SC2Replay")
    openings = json.loads((real_data / "openings.json").read_text())["openings"]
    known = [each for each in openings if each["file"] == f"{name}.SC2Replay"]
    assert known
    for opening in known:
        ours, theirs = defaultdict(list), defaultdict(list)
        for step in build_order(timeline.players[opening["player_id"] - 1], timeline.patch):
            if step.start <= 8064:
                ours[step.item.name].append(step.start)
        for item in opening["items"]:
            theirs[item["name"].upper()].append(item["start"])
        assert ours == theirs


@pytest.mark.parametrize(("name", "build"), [(SMALL, 55958), ("pro_5-0-8_tvt_01.SC2Replay", 86383)])
def test_tracker_events_are_those_of_s2protocol(replays, name, build):
    with (replays / name).open("rb") as file:
        content = mpyq.MPQArchive(file).read_file("replay.tracker.events")
    expected = list(protocol_of(build).decode_replay_tracker_events(content))
    for event in expected:
        del event["_bits"], event["_eventid"]
    assert list(tracker_events(content, protocol_of(build))) == expected


def test_race_and_result_of_a_chinese_replay(replays):
    players = sources.read(replays / SMALL).players
    assert [(each.name, each.race, each.result) for each in players] == [
        ("本地玩家", "Protoss", "victory"),
        ("Player 2", "Terran", "defeat"),
    ]


def test_a_ladder_replay_has_zerg_builds_with_no_larvae_and_no_drones_lost_to_them(replays):
    timeline = sources.read(replays / "arena_4-10-0_zvz_01.SC2Replay")
    player = timeline.players[0]
    items = {step.item.name for step in build_order(player)}
    assert {"DRONE", "OVERLORD", "SPAWNINGPOOL", "ZERGLING"} <= items
    assert not {"LARVA", "EGG"} & items
    drones = [life for life in player.lives if life.kind.name == "Drone"]
    assert any(life.ended and not life.killed_at for life in drones)
    assert timeline.patch == ()


def test_a_replay_cut_anywhere_is_called_truncated(replays, tmp_path):
    content, cut = (replays / SMALL).read_bytes(), tmp_path / "cut.SC2Replay"
    for length in 4, 10, 100, 1030, 1060, len(content) // 2, len(content) - 1:
        cut.write_bytes(content[:length])
        with pytest.raises(InputError, match="truncated"):
            sources.read(cut)


def test_a_damaged_replay_is_read_or_refused(replays, tmp_path):
    content, damaged = (replays / SMALL).read_bytes(), tmp_path / "damaged.SC2Replay"
    chance, refused = random.Random(1), 0
    for _ in range(25):
        at = chance.randrange(4, len(content))
        damaged.write_bytes(content[:at] + chance.randbytes(8) + content[at + 8 :])
        try:
            assert sources.read(damaged).game_loops == 14828
        except InputError:
            refused += 1
    assert refused
