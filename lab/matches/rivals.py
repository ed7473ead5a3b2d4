"""Turns the options that describe an opponent into the other side of a game."""

from dataclasses import replace
from pathlib import Path

from sc2.bot_ai import BotAI
from sc2.data import AIBuild, Difficulty, Race
from sc2.player import Bot, Computer

from bot import config
from bot.errors import InputError
from bot.names import resolve
from bot.player import Holdfast
from lab import sparring
from lab.matches import outsiders
from lab.matches.host import Play, Rival, Seat, seated
from lab.matches.spec import GameSpec
from ladder.errors import RunError

IDLE, SELF = "idle", "self"
DEFAULT_RACE, DEFAULT_BUILD = "Terran", "Power"
_BUILD_SUFFIX = ".toml"


def resolve_opponent(typed: str) -> str:
    """A known name, an absolute FILE.py:Class, or the absolute path of a build or a bot."""
    names = [IDLE, SELF, *sparring.names()]
    file, name = split_class(typed)
    if file.suffix == ".py":
        if not file.is_file():
            raise InputError(f"there is no file {file}")
        if not name:
            raise InputError(f"name the bot's class too, as in {typed}:MyBot")
        return f"{file.absolute()}:{name}"
    if file.suffix.lower() == _BUILD_SUFFIX:
        sparring.load(str(file))
        return str(file.absolute())
    if file.exists() and typed not in names:
        outsiders.entry_folder(file)
        return str(file.resolve())
    if file.suffix.lower() == ".zip" or len(file.parts) > 1:
        raise InputError(f"there is no ladder bot at {file}")
    return resolve(typed, names, "opponent")


def split_class(opponent: str) -> tuple[Path, str]:
    file, marker, name = opponent.rpartition(".py:")
    return (Path(file + ".py").expanduser(), name) if marker else (Path(opponent).expanduser(), "")


def without_unused_options(spec: GameSpec) -> GameSpec:
    """So that a match does not count one game twice, under a race or level that changes nothing."""
    if spec.opponent is None:
        return spec
    takes_race = spec.opponent == IDLE or bool(split_class(spec.opponent)[1])
    difficulty = spec.difficulty if _is_sparring(spec.opponent) else GameSpec.difficulty
    return replace(spec, race=spec.race if takes_race else None, difficulty=difficulty)


def create(spec: GameSpec, log: Path) -> Rival:
    """`log` takes the output of an opponent that has a process of its own."""
    race, difficulty = Race[spec.race or DEFAULT_RACE], Difficulty[spec.difficulty]
    on_sandbox = spec.engine == "sandbox"
    if spec.opponent is None:
        build = AIBuild[spec.build or DEFAULT_BUILD]
        if on_sandbox:
            return _sparring(sparring.choose(race, build, spec.seed), spec)
        name = f"built-in {race.name} {difficulty.name} {build.name}"
        return Rival(name, slot=Computer(race, difficulty, build))
    if spec.opponent == IDLE:
        if on_sandbox:
            return Rival(IDLE, slot=Computer(race))
        return Rival(IDLE, seated(Bot(race, _Idle(), IDLE)))
    if spec.opponent == SELF:
        return Rival(SELF, _twin(spec))
    if _is_sparring(spec.opponent):
        return _sparring(spec.opponent, spec)
    file, name = split_class(spec.opponent)
    if name:
        return outsiders.from_class(file, name, race.name, spec.seed, log)
    return outsiders.from_ladder_bot(file, spec.seed, log)


async def spar(url: str, race: Race, difficulty: Difficulty, build: AIBuild, seed: int) -> None:
    """Fills the computer slot of a game that someone else has created in the sandbox."""
    bot = sparring.create(sparring.choose(race, build, seed), difficulty, seed)
    await seated(bot)(Seat(url, start_port=0, realtime=False))


def _is_sparring(opponent: str) -> bool:
    return opponent in sparring.names() or opponent.lower().endswith(_BUILD_SUFFIX)


def _sparring(name: str, spec: GameSpec) -> Rival:
    difficulty = Difficulty[spec.difficulty]
    bot = sparring.create(name, difficulty, spec.seed)
    slot = Computer(bot.race, difficulty) if spec.engine == "sandbox" else None
    return Rival(f"{Path(name).stem} {difficulty.name}", seated(bot), slot)


def _twin(spec: GameSpec) -> Play:
    """Always on the default settings, so that --config has something to be measured against."""

    async def play(seat: Seat) -> None:
        twin = Holdfast(config.Config(), spec.seed + 1)
        await seated(Bot(Race.Terran, twin, "Holdfast 2"))(seat)
        if twin.errors:
            raise RunError(f"our twin survived {twin.errors} errors")

    return play


class _Idle(BotAI):
    async def on_step(self, iteration: int) -> None:
        pass
