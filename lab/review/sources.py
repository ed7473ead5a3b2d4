"""Finds the files to review, reads either kind, and joins the two of one game."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from bot import recording
from bot.errors import InputError
from bot.rules.clock import loops
from lab.review import archive
from lab.review.recording import read_recording
from lab.review.replay import read_replay
from lab.review.timeline import Player, Timeline

LARGEST_FILE = 64 << 20
LONGEST_GAME = loops(12 * 3600)
REPLAY_SUFFIX = ".SC2Replay"
_LATENESS = 32  # loops by which the bot may notice a structure, or the end, after the replay


@dataclass(frozen=True)
class Fingerprint:
    """Enough of one player's game to know it again: each structure's loop and cell."""

    game_loops: int
    finished: bool
    structures: tuple[tuple[int, int, int], ...]

    def matches(self, replayed: "Fingerprint") -> bool:
        """Whether this recording is of the replayed game, or of its beginning if it is cut off."""
        unrecorded = replayed.game_loops - self.game_loops
        if unrecorded < -_LATENESS or (self.finished and unrecorded > _LATENESS):
            return False
        return bool(self.structures) and all(
            any(
                abs(loop - when) <= _LATENESS and abs(x - at_x) <= 1 and abs(y - at_y) <= 1
                for when, at_x, at_y in replayed.structures
            )
            for loop, x, y in self.structures
        )


def files_in(paths: Iterable[Path]) -> list[Path]:
    """The files named, and the replays and recordings anywhere under the folders named."""
    suffixes = (recording.SUFFIX, REPLAY_SUFFIX.lower())
    found: dict[Path, Path] = {}
    for path in paths:
        files = [path]
        if path.is_dir():
            files = sorted(file for file in path.rglob("*") if file.suffix.lower() in suffixes)
        elif path.name:
            other = path.with_suffix(REPLAY_SUFFIX if _is_recording(path) else recording.SUFFIX)
            files += [other] if path.is_file() and other.is_file() else []
        for file in files:
            found.setdefault(file.resolve(), file)
    return list(found.values())


def read(path: Path) -> Timeline:
    """A replay or a recording, told apart by content."""
    content = _content(path)
    if content.startswith(archive.MAGIC):
        what, reader = "replay", read_replay
    elif content.startswith(recording.MAGIC):
        what, reader = "recording", read_recording
    else:
        raise InputError("neither a StarCraft II replay nor a Holdfast recording")
    try:
        timeline = reader(content)
    except InputError:
        raise
    except Exception as error:  # the decoders have no error type of their own
        raise InputError(f"the {what} is damaged ({type(error).__name__})") from error
    if not 0 <= timeline.game_loops <= LONGEST_GAME:
        raise InputError("the game is longer than 12 hours")
    return timeline


def pair(files: list[Path], mapper: Callable[..., Iterable[Any]] = map) -> list[tuple[Path, ...]]:
    """The files of each game. A replay and a recording are paired by content, not by name."""
    replays = [file for file in files if not _is_recording(file)]
    if len(replays) in (0, len(files)):
        return [(file,) for file in files]
    prints = dict(zip(files, mapper(_fingerprints, files), strict=True))
    games: dict[Path, tuple[Path, ...]] = {file: (file,) for file in files}
    for recorded in filter(_is_recording, files):
        for replay in sorted(replays, key=lambda replay: replay.stem != recorded.stem):
            if any(ours.matches(theirs) for ours in prints[recorded] for theirs in prints[replay]):
                games[recorded] = replay, recorded
                del games[replay]
                replays.remove(replay)
                break
    return list(games.values())


def joined(replayed: Timeline, recorded: Timeline) -> Timeline:
    """The replay sees both players without fog; the recording adds positions and decisions."""
    return replace(
        recorded,
        engine=replayed.engine,
        game_loops=replayed.game_loops,
        players=replayed.players,
        patch=replayed.patch,
        chat=replayed.chat,
    )


def _fingerprints(path: Path) -> list[Fingerprint]:
    """One for each player whom the file shows in full. A bad file has none."""
    try:
        timeline = read(path)
    except InputError:
        return []
    return [_fingerprint(timeline, player) for player in timeline.players if not player.fogged]


def _fingerprint(timeline: Timeline, player: Player) -> Fingerprint:
    built = (life.places[0] for life in player.lives if life.kind.is_structure)
    structures = tuple((loop, int(x), int(y)) for loop, (x, y) in built)
    return Fingerprint(timeline.game_loops, player.result != "unknown", structures)


def _is_recording(path: Path) -> bool:
    return path.suffix.lower() == recording.SUFFIX


def _content(path: Path) -> bytes:
    try:
        size = path.stat().st_size
        if not path.is_file():
            raise InputError("not a regular file")
        if size > LARGEST_FILE:
            raise InputError(f"the file is larger than the limit of {LARGEST_FILE >> 20} MB")
        if not size:
            raise InputError("the file is empty")
        return path.read_bytes()
    except OSError as error:
        raise InputError(str(error.strerror)) from None
