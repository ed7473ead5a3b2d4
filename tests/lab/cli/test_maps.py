import re
from pathlib import Path

from rich.console import Console

from lab.cli import output


def test_the_list_has_the_layouts_and_says_which_file_is_damaged(holdfast, tmp_path):
    (tmp_path / "maps").mkdir()
    (tmp_path / "maps" / "[red]broken.xz").write_bytes(b"no capture at all")
    rows = {row["name"]: row for row in holdfast("maps", "--json").json["maps"]}
    assert rows["FourWinds"]["spawns"] == 4
    assert "not a usable capture" in rows["[red]broken"]["error"]
    assert "[red]broken" in holdfast("maps").out


def test_the_manuals_layout_is_drawn(holdfast, tmp_path, monkeypatch):
    manual = (Path(__file__).parents[3] / "docs" / "maps.md").read_text()
    (tmp_path / "hills.toml").write_text(re.search(r"```toml\n(.*?)```", manual, re.S)[1])
    monkeypatch.setattr(output, "out", Console(color_system="truecolor", width=80))
    shown = holdfast("maps", "show", "hills.toml").out
    assert shown.count("\u2580") == 80 * 40
    assert "Two Hills" in shown


def test_capturing_needs_the_game(holdfast, tmp_path, monkeypatch):
    monkeypatch.setenv("SC2PATH", str(tmp_path))
    answer = holdfast("maps", "capture", "Pylon")
    assert answer.status == 2 and "not installed" in answer.err
