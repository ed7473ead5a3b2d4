import pytest
from s2clientprotocol import sc2api_pb2 as api
from sc2.ids.ability_id import AbilityId as A
from sc2.ids.unit_typeid import UnitTypeId as U


def outcome(game):
    return [api.Result.Name(entry.result) for entry in game.observe().player_result]


def test_victory_needs_every_structure_dead_flying_ones_included(melee):
    flying = melee.create(U.BARRACKSFLYING, (60, 60), 2)
    melee.kill(melee.hall(2).tag)
    assert outcome(melee) == []
    melee.kill(flying)
    assert outcome(melee) == ["Victory", "Defeat"]
    assert melee.ask(step={}).error == ["Game has already ended"]


def test_six_quiet_minutes_are_a_tie_and_mining_resets_the_count(melee):
    melee.step(1000)
    for by in (1, 2):
        melee.order(melee.workers(by), A.STOP, by=by)
    melee.step(20_000)
    assert outcome(melee) == ["Tie", "Tie"]
    assert melee.loop == pytest.approx(1000 + 2 * 180 * 22.4, abs=100)


def test_an_hour_is_a_tie(field):
    field.step(100_000)
    assert (field.loop, outcome(field)) == (80640, ["Tie", "Tie"])
