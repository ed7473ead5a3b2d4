import json

import numpy as np

from lab.sandbox import maps


def test_a_capture_gives_back_the_map_and_is_never_overwritten(
    holdfast, launch, tmp_path, monkeypatch
):
    assert holdfast("sandbox", "install", "game", "--map", "Taken=LongReach").status == 0
    monkeypatch.setenv("SC2PATH", str(tmp_path / "game"))
    process = launch("maps", "capture", "taken", "--json")
    assert json.loads(process.communicate()[0])["spawns"] == 2
    taken, source = maps.load("Taken"), maps.load("LongReach")
    assert np.array_equal(taken.pathable, source.pathable)
    assert set(taken.neutrals) == set(source.neutrals)
    assert "--force" in holdfast("maps", "capture", "taken").err
