"""Finds StarCraft II and its maps where burnysc2 looks for them."""

import os
from dataclasses import dataclass
from pathlib import Path

from sc2 import paths

from bot.errors import InputError
from bot.names import lookup, simplified

MAP_SUFFIX = ".SC2Map"
USER_MAPS = Path("maps")
STAND_IN_MARKER = "holdfast-stand-in.json"
# The latest AI Arena pool that we know of, without the version that ends each name.
LADDER_POOL = tuple(
    f"{name}AIE"
    for name in (
        "Pylon",
        "Persephone",
        "Torches",
        "Incorporeal",
        "Ultralove",
        "Magannatha",
        "LeyLines",
    )
)


@dataclass(frozen=True)
class Install:
    base: Path
    executable: Path

    @property
    def is_stand_in(self) -> bool:
        return (self.base / STAND_IN_MARKER).exists()

    def maps(self) -> dict[str, Path]:
        """By name, from the game's folder and ./maps, with a season's folder inside either."""
        return {
            file.stem: file.absolute()
            for folder in (self.base / "Maps", self.base / "maps", USER_MAPS)
            for file in sorted([*folder.glob("*/*"), *folder.glob("*")])
            if file.suffix.lower() == MAP_SUFFIX.lower() and file.is_file()
        }

    def find_map(self, typed: str | None) -> Path:
        """With no name, a map of the ladder's pool if there is one."""
        if typed and typed.lower().endswith(MAP_SUFFIX.lower()):
            if (file := Path(typed).expanduser()).is_file():
                return file.absolute()
            typed = file.stem
        elif typed and Path(typed).suffix.lower() in (".xz", ".toml"):
            raise InputError(f"only the sandbox plays {typed}: add --engine sandbox")
        maps = self.maps()
        if not maps:
            raise InputError(f"no maps in {self.base / 'Maps'} or ./maps: see `holdfast doctor`")
        # "Pylon" means the latest PylonAIE_vN, unless a map has just that name.
        for wanted in map(simplified, [typed] if typed else LADDER_POOL):
            found = sorted(name for name in maps if simplified(name).startswith(wanted))
            if found and wanted not in map(simplified, found):
                return maps[found[-1]]
        return lookup(typed, maps, "map") if typed else maps[min(maps)]


def expected_base() -> Path:
    usual = paths.BASEDIR.get(paths.PF, paths.BASEDIR["Linux"])
    return Path(os.environ.get("SC2PATH") or paths.get_user_sc2_install() or usual).expanduser()


def find() -> Install | None:
    base = expected_base().absolute()
    if not any(base.glob("Versions/Base*")):
        return None
    executable = paths.latest_executeble(base / "Versions")
    return Install(base, executable) if executable.is_file() else None


def require() -> Install:
    if install := find():
        return install
    raise InputError(f"StarCraft II is not installed in {expected_base()}: see `holdfast doctor`")
