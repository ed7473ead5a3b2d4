"""The saved games of a match, from which a stopped run resumes."""

import hashlib
import json
from collections.abc import Iterable
from dataclasses import asdict, replace
from functools import cache
from pathlib import Path

from bot.files import write_atomically
from bot.strategy import playbook
from lab.matches.rivals import split_class
from lab.matches.spec import FORMAT_VERSION, GameFiles, GameResult, GameSpec, file_name
from ladder.pack import package_folder

# The code and tables that decide how a game goes.
_PLAYING_CODE = ("bot", "lab.sandbox", "lab.sparring")
_SOURCE_SUFFIXES = (".py", ".csv", ".toml", ".txt", ".yml", ".yaml", ".npz", ".so")


def files_for(spec: GameSpec, out: Path, heading: GameResult) -> GameFiles:
    """Named by all that decides the game, so that an edited bot is never given old results."""
    opponent, _ = split_class(spec.opponent or "")
    inputs = [Path(path) for path in (spec.map, spec.config) if path]
    inputs += playbook.available().values()
    if opponent.is_absolute():
        inputs += (
            [opponent, *opponent.parent.glob("*.py")] if opponent.suffix == ".py" else [opponent]
        )
    parts = [repr(spec), code_fingerprint(), *map(_fingerprint, sorted(inputs))]
    return GameFiles(out, file_name(heading.map, heading.opponent, spec.seed, _digest(parts)[:10]))


def save(files: GameFiles, result: GameResult) -> None:
    document = {"version": FORMAT_VERSION, **asdict(result)}
    write_atomically(files[".json"], json.dumps(document, indent=2))


def load(files: GameFiles) -> GameResult | None:
    """The result, pointing at its files where they now are. None if it is missing or damaged."""
    try:
        document = json.loads(files[".json"].read_bytes())
        if document.pop("version") != FORMAT_VERSION:
            return None
        result = GameResult(**document)
    except (FileNotFoundError, ValueError, LookupError, TypeError, AttributeError):
        return None
    paths = {key: getattr(result, key) for key in ("recording", "replay", "log")}
    moved = {key: str(files[Path(path).suffix]) for key, path in paths.items() if path}
    return replace(result, **moved)  # type: ignore[arg-type]


def code_fingerprint() -> str:
    return _digest(_fingerprint(package_folder(package)) for package in _PLAYING_CODE)


def _fingerprint(path: Path) -> str:
    if path.is_dir():
        sources = (file for file in sorted(path.rglob("*")) if file.suffix in _SOURCE_SUFFIXES)
        return _digest(_fingerprint(file) for file in sources if file.is_file())
    return _file_digest(path, path.stat().st_mtime_ns)


@cache
def _file_digest(file: Path, _modified: int) -> str:
    return hashlib.sha256(file.read_bytes()).hexdigest()


def _digest(parts: Iterable[str]) -> str:
    return hashlib.sha256(ascii(list(parts)).encode()).hexdigest()
