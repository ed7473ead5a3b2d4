import contextlib
import lzma
import os
import pickle
import random
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from s2clientprotocol import raw_pb2
from s2clientprotocol import sc2api_pb2 as api
from scipy import ndimage

from bot.errors import InputError
from lab.sandbox import maps
from lab.sandbox.maps import Kind, capture

REAL = os.environ.get("HOLDFAST_REAL_DATA")
needs_real_data = pytest.mark.skipif(not REAL, reason="HOLDFAST_REAL_DATA is not set")
SIDE = 32


def small_capture():
    """A corridor along y = 14 and 15, plugged by rocks that overhang the cliffs beside it."""
    ground = np.zeros((SIDE, SIDE), bool)
    ground[14:16] = True
    seen = ground.copy()
    seen[:, 13:19] = False
    info = api.ResponseGameInfo(
        start_raw={
            "map_size": {"x": SIDE, "y": SIDE},
            "pathing_grid": {"data": np.packbits(seen).tobytes()},
            "placement_grid": {"data": np.packbits(seen).tobytes()},
            "terrain_height": {"data": np.where(ground, 191, 207).astype(np.uint8).tobytes()},
            "playable_area": {"p1": {"x": SIDE, "y": SIDE}},
            "start_locations": [{"x": 28.5, "y": 14.5}],
        }
    )
    frame = api.ResponseObservation()
    units = frame.observation.raw_data.units
    units.add(unit_type=18, alliance=raw_pb2.Self, pos={"x": 3.5, "y": 14.5})
    units.add(unit_type=639, alliance=raw_pb2.Neutral, pos={"x": 16, "y": 15}, radius=3.1875)
    units.add(unit_type=483, alliance=raw_pb2.Neutral, pos={"x": 24, "y": 14.5}, radius=1.125)
    return capture.Capture(api.ResponseData(), info, frame), ground


@pytest.fixture
def saved(tmp_path):
    capture.write(small_capture()[0], tmp_path / "small.xz")
    return tmp_path / "small.xz"


def test_ground_under_rocks_is_inferred_and_fogged_minerals_are_filled(saved):
    game_map = maps.load(saved)
    assert np.array_equal(game_map.pathable, small_capture()[1])
    assert game_map.starts == ((3.5, 14.5), (28.5, 14.5))
    assert [(n.kind, n.contents) for n in game_map.neutrals] == [
        (Kind.ROCKS, 0),
        (Kind.MINERALS, 900),
    ]


@pytest.mark.parametrize(
    ("contents", "message"),
    [
        (b"", "cut short"),
        (b"these are not the bytes of a capture", "not an xz file"),
        (lzma.compress(pickle.dumps([1, 2, 3]))[:-20], "cut short"),
        (lzma.compress(pickle.dumps([1, 2, 3])), "does not hold game data"),
        (lzma.compress(pickle.dumps(Counter())), "names 'collections.Counter'"),
        (lzma.compress(bytes(capture.LARGEST_BYTES + 1), preset=0), "more than 16 MB"),
    ],
    ids=range(6),
)
def test_a_damaged_file_gives_one_clear_line(tmp_path, contents, message):
    (tmp_path / "bad.xz").write_bytes(contents)
    with pytest.raises(InputError, match=message):
        maps.load(tmp_path / "bad.xz")


def test_random_damage_loads_or_is_refused(saved):
    whole = lzma.decompress(saved.read_bytes())
    rng, loaded = random.Random(0), 0
    for _ in range(200):
        damaged = bytearray(whole)
        damaged[rng.randrange(len(whole))] = rng.randrange(256)
        saved.write_bytes(lzma.compress(damaged, preset=0))
        with contextlib.suppress(InputError):
            loaded += len(maps.load(saved).starts) > 0
    assert 0 < loaded < 200


@needs_real_data
def test_every_real_capture_loads_with_full_resources_and_joined_spawns():
    paths = sorted(Path(REAL).glob("maps*/*.xz"))
    assert paths
    for path in paths:
        game_map = maps.load(path)
        regions, _ = ndimage.label(game_map.pathable)
        at_starts = {regions[int(y), int(x)] for x, y in game_map.starts}
        assert len(game_map.starts) in (2, 4) and len(at_starts - {0}) == len(at_starts) == 1, path
        resources = [n for n in game_map.neutrals if n.kind in (Kind.MINERALS, Kind.GEYSER)]
        assert resources and all(n.contents > 0 for n in resources), path
