"""`holdfast ladder check` tries the whole of a zip. These cover what needs no download."""

import sys
from zipfile import ZipFile

import pytest

from bot.errors import InputError
from ladder import environments, pack
from ladder.errors import RunError


def packed(folder, config=None):
    pack.copy_sources(folder / "stage", config)
    pack.zip_folder(folder / "stage", folder / "bot.zip")
    return folder / "bot.zip"


def test_the_zip_holds_the_bot_and_sc2_but_neither_the_lab_nor_protocol_bindings(tmp_path):
    names = ZipFile(packed(tmp_path)).namelist()
    assert {name.partition("/")[0] for name in names} == {"run.py", "bot", "ladder", "sc2"}
    assert {"bot/rules/units.csv", "bot/strategy/plays/standard.toml", "sc2/LICENSE"} <= set(names)
    assert "ladder/upload.py" not in names


def test_the_same_sources_give_the_same_bytes(tmp_path):
    assert packed(tmp_path / "a").read_bytes() == packed(tmp_path / "b").read_bytes()


def test_a_config_and_the_users_strategies_are_checked_and_shipped(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "strategies").mkdir()
    (tmp_path / "strategies/mine.toml").write_text('mix = "1 marine"\n[[stage]]\nsupply = 0')
    (config := tmp_path / "ladder.toml").write_text('[strategy]\nname = "mine"')
    names = ZipFile(packed(tmp_path, config)).namelist()
    assert {"config.toml", "strategies/mine.toml"} <= set(names)
    config.write_text('[strategy]\nname = "strategies/mine.toml"')
    with pytest.raises(InputError, match="name it"):
        packed(tmp_path, config)


def test_kernels_that_need_a_newer_glibc_than_the_ladders_are_refused():
    pack.check_glibc(b"\0GLIBC_2.2.5\0GLIBC_2.36\0")
    with pytest.raises(RunError, match=r"glibc 2\.38"):
        pack.check_glibc(b"\0GLIBC_2.4\0GLIBC_2.38\0")


def test_only_the_ladders_python_will_do(monkeypatch):
    monkeypatch.setattr(environments, "_candidates", lambda: ["absent", sys.executable])
    monkeypatch.setattr(environments, "PYTHON", "{}.{}".format(*sys.version_info))
    assert environments.find_python() == sys.executable
    monkeypatch.setattr(environments, "PYTHON", "3.2")
    with pytest.raises(InputError, match=r"install one .* workflow"):
        environments.find_python()


def test_the_token_does_not_reach_a_build_or_a_rehearsal(monkeypatch):
    monkeypatch.setenv("AIARENA_TOKEN", "secret")
    assert "secret" not in environments.isolated().values()
