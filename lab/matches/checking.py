"""Checks a game's options as they were typed, before anything is started."""

import math
from dataclasses import replace
from pathlib import Path

from sc2.data import AIBuild, Difficulty

from bot import config
from bot.errors import InputError
from bot.names import lookup, resolve
from lab.matches import install, rivals
from lab.matches.spec import GameSpec
from lab.sandbox import maps

_SEED_LIMIT = 2**32
_RACES = ("Terran", "Zerg", "Protoss", "Random")
_BUILDS = {**{build.name: build.name for build in AIBuild}, "Random": "RandomBuild"}


def checked(spec: GameSpec) -> GameSpec:
    """The same game with exact names and absolute paths, or an InputError."""
    if not 0 <= spec.seed < _SEED_LIMIT:
        raise InputError(f"--seed must be from 0 to {_SEED_LIMIT - 1}")
    if not 0 < spec.minutes < math.inf:
        raise InputError("--minutes must be a number above 0")
    if spec.opponent and spec.build:
        raise InputError("--build chooses among the computer's builds: leave it or --opponent out")
    if spec.config:
        config.load(Path(spec.config).expanduser())
    engine = _engine(spec)
    exact = replace(
        spec,
        engine=engine,
        map=str(_map_file(engine, spec.map).absolute()),
        race=spec.race and resolve(spec.race, _RACES, "race"),
        difficulty=resolve(spec.difficulty, Difficulty.__members__, "difficulty"),
        build=spec.build and lookup(spec.build, _BUILDS, "build"),
        opponent=rivals.resolve_opponent(spec.opponent) if spec.opponent else None,
        config=spec.config and str(Path(spec.config).expanduser().absolute()),
    )
    return rivals.without_unused_options(exact)


def _engine(spec: GameSpec) -> str:
    engine = resolve(spec.engine, ("auto", "sc2", "sandbox"), "engine")
    if engine != "auto":
        return engine
    found = install.find()
    if not found or found.is_stand_in:
        return "sandbox"
    sandbox_only = spec.map and (
        Path(spec.map).suffix.lower() in (".xz", ".toml")
        or spec.map.lower() in map(str.lower, maps.available().keys() - found.maps().keys())
    )
    return "sandbox" if sandbox_only else "sc2"


def _map_file(engine: str, typed: str | None) -> Path:
    if engine == "sc2":
        return install.require().find_map(typed)
    file = maps.find(typed or maps.DEFAULT)
    maps.load(file)  # A damaged one should not wait for the kernels to compile.
    return file
