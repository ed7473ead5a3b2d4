"""The real game's launch path, and the doctor, on installs made of stand-ins."""

import json
import os
import socket
import subprocess
import sys
from importlib import metadata

import pytest

from lab.matches import install, starcraft

OWN_SCRIPT = """
import asyncio
from sc2 import maps
from sc2.bot_ai import BotAI
from sc2.data import Difficulty, Race
from sc2.main import run_game
from sc2.player import Bot, Computer

class Mine(BotAI):
    async def on_step(self, iteration):
        if iteration == 5:
            await asyncio.sleep(0.5)  # still thinking when the other has gone

class Quitter(BotAI):
    async def on_step(self, iteration):
        if iteration == 5:
            await self.client.leave()

players = [Bot(Race.Zerg, {}()), Bot(Race.Protoss, {}())]
print([result.name for result in run_game(maps.get("AcropolisLE"), players, realtime=False)])
"""


@pytest.fixture
def stand_in(holdfast, tmp_path, monkeypatch):
    folder = tmp_path / "Star Craft's"
    assert holdfast("sandbox", "install", folder, "--map", "AcropolisLE").status == 0
    monkeypatch.setenv("SC2PATH", str(folder))
    return folder


@pytest.fixture
def shell(tmp_path, monkeypatch):
    """An install whose game writes down its arguments and fails."""
    executable = tmp_path / "game" / "Versions" / "Base75689" / "SC2_x64"
    executable.parent.mkdir(parents=True)
    executable.write_text(f'#!/bin/sh\necho "$@" | tee {tmp_path}/arguments\nexit 3\n')
    executable.chmod(0o755)
    (tmp_path / "game" / "Maps" / "Season").mkdir(parents=True)
    monkeypatch.setenv("SC2PATH", str(tmp_path / "game"))
    return tmp_path / "game"


def test_play_launches_the_executable_and_saves_the_replay(stand_in, launch, tmp_path):
    options = "--engine sc2 --map acropolis --race zerg --difficulty cheatinsane --build air"
    process = launch("play", *options.split(), "--minutes", 0.03, "--realtime", "--json")
    game = json.loads(process.communicate()[0])
    assert (game["result"], game["errors"], game["map"]) == ("tie", 0, "AcropolisLE")
    assert (game["engine"], game["opponent"]) == ("sandbox", "sparring Zerg CheatInsane Air")
    assert (tmp_path / game["replay"]).suffix == ".SC2Replay"


@pytest.mark.parametrize(
    ("host", "guest", "results"),
    [("Quitter", "Mine", b"['Defeat', 'Victory']"), ("Mine", "Quitter", b"['Victory', 'Defeat']")],
)
def test_a_bots_own_script_plays_bot_against_bot(stand_in, kernels, tmp_path, host, guest, results):
    (tmp_path / "script.py").write_text(OWN_SCRIPT.format(host, guest))
    # burnysc2 runs `wineserver -k` if it can find it.
    variables = {**os.environ, "PATH": str(tmp_path)}
    done = subprocess.run([sys.executable, "script.py"], capture_output=True, env=variables)
    assert results in done.stdout, done.stderr


def test_auto_takes_an_installed_game_and_reports_its_failure(shell, launch, tmp_path):
    (shell / "Maps" / "Any.SC2Map").touch()
    process = launch("play", "--json")
    out, err = process.communicate()
    assert (process.returncode, out) == (1, "")
    assert "StarCraft II exited with status 3" in err
    assert "-listen 127.0.0.1 -port" in (tmp_path / "arguments").read_text()


def test_maps_are_found_in_the_game_and_in_the_working_directory(shell, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "maps").mkdir()
    for file in "game/Maps/Season/PylonAIE_v3", "game/Maps/Season/PylonAIE_v4", "maps/Mine":
        (tmp_path / f"{file}.SC2Map").touch()
    find = install.require().find_map
    assert find(None) == find("pylon") == shell / "Maps/Season/PylonAIE_v4.SC2Map"
    assert starcraft.map_path(find(None)) == str(find(None))
    assert find("pylon aie v3").stem == "PylonAIE_v3"
    assert find("Mine.SC2Map") == tmp_path / "maps/Mine.SC2Map"


def test_the_stand_in_never_replaces_a_real_install(holdfast, shell):
    assert holdfast("sandbox", "install", shell).status == 2
    assert "exit 3" in install.require().executable.read_text()


def test_a_port_in_use_is_bad_input(holdfast):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        outcome = holdfast("sandbox", "serve", "--port", taken.getsockname()[1])
    assert outcome.status == 2
    assert outcome.err.endswith("already in use\n")


def diagnosis(holdfast):
    outcome = holdfast("doctor", "--json")
    return outcome.status, {finding["topic"]: finding for finding in outcome.json["findings"]}


def test_doctor_on_a_missing_game(holdfast):
    status, findings = diagnosis(holdfast)
    assert status == 1
    assert "accepts Blizzard's" in findings["StarCraft II"]["advice"]


def test_doctor_on_missing_maps_and_the_folders_case(holdfast, shell):
    status, findings = diagnosis(holdfast)
    assert (status, findings["Maps"]["status"]) == (1, "problem")
    (shell / "Maps" / "Any.SC2Map").touch()
    subprocess.run(findings["Map folder"]["advice"], shell=True, check=True)
    status, findings = diagnosis(holdfast)
    assert (status, "Map folder" in findings) == (0, False)


def test_doctor_on_two_protocol_packages_in_one_folder(holdfast, monkeypatch):
    monkeypatch.setattr(metadata, "distributions", lambda name: [name])
    assert "overwrite each other" in diagnosis(holdfast)[1]["Protocol"]["found"]
