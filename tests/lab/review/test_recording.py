import random

import numpy as np
import pytest
from s2clientprotocol import raw_pb2
from sc2.data import Result
from sc2.ids.ability_id import AbilityId
from sc2.ids.unit_typeid import UnitTypeId as U
from sc2.ids.upgrade_id import UpgradeId

from bot.errors import InputError
from lab.bench._stage import AWAY, Stage
from lab.review.builds import Step, build_order
from lab.review.recording import read_recording
from lab.review.summary import marks_and_tanks

SIEGE, UNSIEGE = AbilityId.SIEGEMODE_SIEGEMODE.value, AbilityId.UNSIEGE_UNSIEGE.value


def test_the_build_order_has_exact_structures_and_inferred_units(game):
    game.play(392)
    depot = game.add("own", U.SUPPLYDEPOT, build_progress=0.01)
    game.play(480)
    game.change(depot, build_progress=1)
    game.add("own", U.SCV)
    game.play(2120)
    game.change(game.hall, type=U.ORBITALCOMMAND.value)
    game.upgrades |= {UpgradeId.STIMPACK}
    game.play(8)
    for form in U.ORBITALCOMMANDFLYING, U.ORBITALCOMMAND:
        game.change(game.hall, type=form.value)
        game.play(8)
    assert build_order(game.read().players[0]) == [
        Step(U.SUPPLYDEPOT, "structure", 400, 880),
        Step(U.SCV, "unit", 608, 880),
        Step(UpgradeId.STIMPACK, "upgrade", 760, 3000),
        Step(U.ORBITALCOMMAND, "morph", 2440, 3000),
    ]


def test_marks_count_passengers_and_not_the_dead(game):
    marines = game.add("own", U.MARINE, 5)
    game.play(80)
    game.hide(marines[:2])
    game.kill(marines[4:])
    game.minerals, game.gas, game.supply_used = 120, 30, 16
    game.play(5376)
    game.finish(Result.Tie)
    marks = marks_and_tanks(game.path)["marks"]
    assert marks == {"4:00": {"supply": 16, "workers": 12, "army_value": 200, "bank": 150}}


@pytest.mark.parametrize("flips_early", [False, True])
@pytest.mark.parametrize(("rest", "flip_flops"), [(48, 1), (56, 0)])
def test_flip_flops_do_not_depend_on_when_the_type_flips(game, flips_early, rest, flip_flops):
    tank = game.add("own", U.SIEGETANK)

    def morph(order, into, wait):
        game.change(tank, order=order, **({"type": into.value} if flips_early else {}))
        game.play(64 if order == SIEGE else 56)
        game.change(tank, order=0, type=into.value)
        game.play(wait)

    morph(SIEGE, U.SIEGETANKSIEGED, 200)
    morph(UNSIEGE, U.SIEGETANK, rest)
    morph(SIEGE, U.SIEGETANKSIEGED, 200)
    assert marks_and_tanks(game.path)["tanks"] == {"unsieges": 1, "flip_flops": flip_flops}


def test_snapshots_hallucinations_and_unknown_types_are_no_enemy_units(game):
    game.add("enemy", U.HATCHERY, at=AWAY)
    game.add("enemy", U.HATCHERY, at=AWAY, display=raw_pb2.Snapshot)
    game.add("enemy", U.ROACH, type=2399)
    fake = game.add("enemy", U.COLOSSUS)
    game.play(16)
    game.change(fake, hallucination=True)
    game.play(16)
    assert [life.kind.name for life in game.read().players[1].lives] == ["Hatchery"]


def test_a_recording_cut_anywhere_opens_up_to_its_last_whole_entry(game):
    sizes = {}
    for _ in range(40):
        game.add("own", U.MARINE)
        game.play(16)
        sizes[game.path.stat().st_size] = game.loop - 8
    game.finish(Result.Victory)
    content = game.path.read_bytes()
    for cut in random.Random(1).sample(range(min(sizes), max(sizes)), 40):
        timeline = read_recording(content[:cut])
        written = max(loop for size, loop in sizes.items() if size <= cut)
        assert written <= timeline.game_loops <= written + 16
        assert timeline.players[0].result == "unknown"
        assert "cut off" in timeline.caveats[0]
    assert game.read().players[0].result == "victory"
    assert not game.read().caveats


def test_a_cut_in_the_head_or_another_version_is_named(game):
    content = game.path.read_bytes()
    with pytest.raises(InputError, match="cut off before"):
        read_recording(content[:60])
    with pytest.raises(InputError, match="version 2"):
        read_recording(content.replace(b"recording 1", b"recording 2"))


def test_the_cap_ends_the_playback_first_and_keeps_the_result(new_game):
    game = new_game(cap=20_000)
    marines = game.add("own", U.MARINE, 50)
    chance = np.random.default_rng(1)
    for _ in range(600):
        game.change(marines, x=chance.uniform(0, 100, 50))
        game.play(16)
    game.finish(Result.Defeat)
    timeline = game.read()
    assert game.path.stat().st_size < 20_500
    assert timeline.playback.loops[-1] < timeline.players[0].samples["loop"][-1] < game.loop
    assert (timeline.players[0].result, timeline.game_loops) == ("defeat", game.loop)
    assert "size cap" in timeline.caveats[0]


def test_a_path_that_cannot_be_written_does_not_stop_the_game(tmp_path):
    (tmp_path / "file").touch()
    stage = Stage(tmp_path / "file" / "game.holdfast")
    stage.journal.note(0, "stance", "main", "attack", "we are stronger")
    stage.play(16)
    stage.finish(Result.Victory)
    assert stage.journal.drain() == []
