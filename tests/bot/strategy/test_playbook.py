import pytest
from sc2.ids.unit_typeid import UnitTypeId as U

from bot.errors import InputError
from bot.strategy import playbook


def test_the_shipped_strategies_load_with_the_default_first():
    names = list(playbook.available())
    assert names[0] == playbook.DEFAULT
    assert len(names) >= 3
    for name in names:
        assert sum(playbook.load(name).mix.values()) == pytest.approx(1)


def test_a_users_own_strategy_is_found_by_name_as_windows_saves_it(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "strategies").mkdir()
    text = 'Mix = "3 Thors, hellion"\r\n\r\n[[Stages]]\r\nSupply = 20\r\nwanted = "armory"\r\n'
    (tmp_path / "strategies" / "Big Mech.TOML").write_bytes(text.encode("utf-8-sig"))
    strategy = playbook.load("big_mech")
    assert strategy.mix == {U.THOR: 0.75, U.HELLION: 0.25}
    assert strategy.stages[0].wanted == {U.ARMORY: 1}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('mix = "zealot"', "cannot make Zealot"),
        ('mix = "barracks"', "not one"),
        ('mix = "marine"\nattack_suply = 3', "did you mean 'attack_supply'"),
        ('version = 2\nmix = "marine"', "only version 1"),
        ('mix = "marine"\n[[stage]]\nsupply = 300', "stage 1: supply must be from 0 to 200"),
    ],
)
def test_a_bad_strategy_names_the_cause(tmp_path, text, message):
    (tmp_path / "bad.toml").write_text(text)
    with pytest.raises(InputError, match=message):
        playbook.load(str(tmp_path / "bad.toml"))
