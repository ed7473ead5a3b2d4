"""Finds a map by the name or path that a user typed."""

from pathlib import Path, PureWindowsPath

from bot.errors import InputError
from bot.names import lookup
from lab.sandbox.maps import capture, terrain
from lab.sandbox.maps.model import GameMap

DEFAULT = "Bastion"
SHIPPED = Path(__file__).parents[3] / "maps"
USERS = Path("maps")
_LOADERS = {".toml": terrain.load, ".xz": capture.load}
_GAME_SUFFIX = ".sc2map"


def available() -> dict[str, Path]:
    """Layouts and captures by name. One in ./maps replaces a shipped one of the same name."""
    return {
        path.stem: path
        for folder in (SHIPPED, USERS)
        for path in sorted(folder.glob("*"))
        if path.suffix.lower() in _LOADERS and path.is_file()
    }


def find(name_or_path: str | Path) -> Path:
    path = Path(name_or_path).expanduser()
    suffix = path.suffix.lower()
    if suffix in _LOADERS:
        for candidate in (path, USERS / path, SHIPPED / path):
            if candidate.is_file():
                return candidate
        raise InputError(f"There is no map file {path}")
    known = available()
    if suffix != _GAME_SUFFIX:
        return lookup(str(name_or_path), known, "map")
    # The sandbox cannot read the game's own format, so a map of the same name stands in.
    stem = PureWindowsPath(name_or_path).stem
    try:
        return lookup(stem, known, "map")
    except InputError:
        raise InputError(
            f"The sandbox has no layout or capture of {stem!r}; `holdfast maps capture` makes one"
        ) from None


def load(name_or_path: str | Path) -> GameMap:
    path = find(name_or_path)
    return _LOADERS[path.suffix.lower()](path)
