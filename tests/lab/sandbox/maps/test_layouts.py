import numpy as np
import pytest
from s2clientprotocol import common_pb2, raw_pb2
from s2clientprotocol import sc2api_pb2 as api
from sc2.bot_ai import BotAI
from sc2.game_data import GameData
from sc2.game_info import GameInfo
from sc2.game_state import GameState
from scipy import ndimage

from bot.errors import InputError
from lab.sandbox import maps
from lab.sandbox.maps import layout
from lab.sandbox.maps.library import SHIPPED

LAYOUTS = sorted(SHIPPED.glob("*.toml"))
SPAWNS = [
    pytest.param(path, start, id=f"{path.stem}-{start}")
    for path in LAYOUTS
    for start in maps.load(path).starts
]
BASTION = (SHIPPED / "Bastion.toml").read_text()


def first_step(game_map, start):
    """A burnysc2 bot that has analysed the map, as it does before on_start."""
    size = common_pb2.Size2DI(x=game_map.height.shape[1], y=game_map.height.shape[0])
    x0, y0, x1, y1 = game_map.playable
    info = api.ResponseGameInfo(
        player_info=[{"player_id": 1, "type": api.Participant, "race_requested": 1}],
        start_raw={
            "map_size": size,
            "pathing_grid": {"size": size, "data": np.packbits(game_map.pathable).tobytes()},
            "placement_grid": {"size": size, "data": np.packbits(game_map.buildable).tobytes()},
            "terrain_height": {"size": size, "data": game_map.height.tobytes()},
            "playable_area": {"p0": {"x": x0, "y": y0}, "p1": {"x": x1, "y": y1}},
        },
    )
    seen, data = api.ResponseObservation(), api.ResponseData()
    units = seen.observation.raw_data.units
    units.add(unit_type=18, alliance=raw_pb2.Self, pos={"x": start[0], "y": start[1]})
    for n in game_map.neutrals:
        units.add(unit_type=n.type_id, alliance=raw_pb2.Neutral, pos={"x": n.x, "y": n.y})
    for tag, unit in enumerate(units, start=1):
        unit.tag = tag
    for type_id in {unit.unit_type for unit in units}:
        data.units.add(unit_id=type_id, available=True, attributes=["Structure"])
    bot = BotAI()
    bot._initialize_variables()
    bot._prepare_start(None, 1, GameInfo(info), GameData(data))
    bot._prepare_step(GameState(seen), api.Response(game_info=info))
    bot._prepare_first_step()
    return bot


def square(centre, side):
    x, y = round(centre.x - side / 2), round(centre.y - side / 2)
    return np.s_[y : y + side, x : x + side]


@pytest.mark.parametrize(("path", "start"), SPAWNS)
def test_burnysc2_finds_every_base_and_a_wall_that_seals_the_main(path, start):
    game_map = maps.load(path)
    bot = first_step(game_map, start)
    bases = {base.at for base in layout.read(path).bases}
    assert set(map(tuple, bot.expansion_locations_list)) == bases
    assert len(bases) >= 12

    ramp = bot.main_base_ramp
    corners = [square(depot, 2) for depot in ramp.corner_depots]
    for middle in (square(ramp.barracks_in_middle, 3), square(ramp.depot_in_middle, 2)):
        walkable = game_map.pathable.copy()
        for cells in (*corners, middle):
            assert game_map.buildable[cells].all()
            walkable[cells] = False
        regions, _ = ndimage.label(walkable)
        main = regions[int(start[1]), int(start[0])]
        assert [at for at in bases if regions[int(at[1]), int(at[0])] == main] == [start]


@pytest.mark.parametrize("path", LAYOUTS, ids=lambda path: path.stem)
def test_a_tank_reaches_every_base_and_no_spawn_has_other_ground(path):
    game_map = maps.load(path)
    roomy = ndimage.binary_erosion(game_map.pathable, np.ones((2, 2)))
    regions, _ = ndimage.label(roomy, np.ones((3, 3)))
    assert len({regions[int(b.at[1]), int(b.at[0])] for b in layout.read(path).bases}) == 1
    grid = np.where(game_map.pathable, game_map.height, 0)
    turned = np.rot90(grid) if len(game_map.starts) == 4 else np.rot90(grid, 2)
    assert np.array_equal(grid, turned) or np.array_equal(grid, np.fliplr(grid))


@pytest.mark.parametrize(
    "typed", ["four winds", "FOUR_WINDS", "FourWinds.toml", r"C:\SC2\Maps\FourWinds.SC2Map"]
)
def test_names_resolve_as_people_type_them(typed):
    assert len(maps.load(typed).starts) == 4


def test_an_unknown_name_gets_a_hint():
    with pytest.raises(InputError, match="did you mean 'Bastion'"):
        maps.load("bastoin")


def test_a_users_layout_in_the_working_folder_is_found(tmp_path, monkeypatch):
    (tmp_path / "maps").mkdir()
    text = BASTION.replace('"Bastion"', '"Mine"').replace("\n", "\r\n")
    (tmp_path / "maps" / "My Map.TOML").write_text(text, encoding="utf-8-sig")
    monkeypatch.chdir(tmp_path)
    assert maps.load("mymap").name == "Mine"


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("version = 1", "version = 2", "only version 1"),
        ("version = 1", "version = ", "not valid TOML"),
        ("[160, 160]", "[160, 4000]", "size must be"),
        ("watchtowers", "towers", "unknown key 'towers'"),
        ('down = "nw"', 'down = "up"', "ramps 1: unknown down"),
        ("[28.5, 27.5]", "[28, 27]", "must be halves"),
        ("[28.5, 27.5]", "[nan, 27.5]", "inside the map"),
        ("[24.5, 65.5]", "[14.5, 65.5]", "does not fit"),
        (", start = true", "", "no base has start"),
        ('{ top = [37, 51], down = "nw" },', "", "no ground path"),
        ("top = [41, 71]", "top = [80, 80]", "no ground of level 2"),
    ],
)
def test_a_faulty_layout_names_its_fault(tmp_path, old, new, message):
    path = tmp_path / "faulty.toml"
    path.write_text(BASTION.replace(old, new))
    with pytest.raises(InputError, match=message):
        maps.load(path)


def test_a_full_base_has_only_large_patches(tmp_path):
    (tmp_path / "full.toml").write_text(
        BASTION.replace("start = true", "start = true, full = true")
    )
    usual, full = (
        sum(unit.contents for unit in maps.load(path).neutrals)
        for path in ("Bastion", tmp_path / "full.toml")
    )
    assert full - usual == 2 * 4 * 900
