from pathlib import Path

import pytest
from sc2.data import AIBuild, Difficulty, Race
from sc2.ids.unit_typeid import UnitTypeId as U

from bot.errors import InputError
from lab import sparring
from lab.sparring.build import Step

OWN = """
race = "Zerg"
style = "timing"
workers = 20
army = "2 roaches, ling"
attack_at = 12

[order]
17 = "roach warren"
13 = "2 overlords, Spawning_Pool"
"""


def test_every_race_and_style_of_the_built_in_ai_has_its_build():
    for race in (Race.Terran, Race.Zerg, Race.Protoss):
        for style in set(AIBuild) - {AIBuild.RandomBuild}:
            build = sparring.load(sparring.choose(race, style, 0))
            assert (build.race, build.style) == (race, style.name.lower())


def test_the_seed_settles_a_random_opponent():
    picks = [sparring.choose(Race.Random, AIBuild.RandomBuild, seed) for seed in range(200)]
    assert len(set(picks)) == 15
    assert picks[7] == sparring.choose(Race.Random, AIBuild.RandomBuild, 7)


def test_there_are_eight_cheeses():
    assert sum(sparring.load(name).style == "cheese" for name in sparring.names()) == 8


def test_a_users_file_is_read_as_typed(tmp_path):
    path = tmp_path / "Mine.TOML"
    path.write_text(OWN.replace("attack_at", "Attack-At"), encoding="utf-8-sig")
    build = sparring.load(str(path))
    assert build.order[0] == Step(13, U.OVERLORD, 2)
    assert build.order[-1] == Step(17, U.ROACHWARREN, 1)
    assert (build.army, build.attack_at) == ({U.ROACH: 2, U.ZERGLING: 1}, 12)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("roach warren", "barracks", "order: 17: a Zerg build cannot make Barracks"),
        ("roach warren", "roach waren", "did you mean"),
        ("17 =", "soon =", "'soon' is not a supply"),
        ("2 roaches", "2 drones", "Drone is not an army unit"),
        ("2 roaches", "ravager", "Ravager morphs from Roach"),
        ("workers = 20", "", "workers is missing"),
        ("workers = 20", "workers = 2000", "from 1 to 100"),
    ],
)
def test_a_faulty_file_names_its_fault(tmp_path, old, new, message):
    (tmp_path / "faulty.toml").write_text(OWN.replace(old, new))
    with pytest.raises(InputError, match=message):
        sparring.load(str(tmp_path / "faulty.toml"))


def test_each_level_allows_a_larger_army_than_the_last():
    levels = sorted(Difficulty, key=lambda level: level.value)[:6]
    limits = [sparring.create("zerg-power", level).ai.skill.army_limit(30_000) for level in levels]
    assert limits == sorted(set(limits))


def test_the_manual_lists_every_build_and_its_example_loads(tmp_path):
    manual = (Path(__file__).parents[3] / "docs" / "opponents.md").read_text()
    assert all(f"`{name}` | {sparring.load(name).about}" in manual for name in sparring.names())
    (tmp_path / "example.toml").write_text(manual.split("```toml")[1].split("```")[0])
    assert sparring.load(str(tmp_path / "example.toml")).workers == 32
