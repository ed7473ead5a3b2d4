"""What describes a game, before and after it is played."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

FORMAT_VERSION = 1
LADDER_MINUTES = 60.0
_NAME_PART_LENGTH = 40


@dataclass(frozen=True)
class GameSpec:
    """The options of `holdfast play`. Race, difficulty and build describe the opponent."""

    engine: str = "sandbox"
    map: str | None = None
    race: str | None = None
    difficulty: str = "Hard"
    build: str | None = None
    opponent: str | None = None
    seed: int = 0
    minutes: float = LADDER_MINUTES
    realtime: bool = False
    config: str | None = None


@dataclass(frozen=True)
class GameResult:
    """`result` is victory, defeat or tie; in a match it is "error" if the game did not end."""

    engine: str
    map: str
    opponent: str
    seed: int
    result: str
    game_loops: int = 0
    errors: int = 0
    opponent_errors: int = 0
    cpu_seconds: float = 0.0
    step_ms: dict[str, float] = field(default_factory=dict)
    marks: dict[str, Any] = field(default_factory=dict)
    tanks: dict[str, int] = field(default_factory=dict)
    digest: str | None = None
    recording: str | None = None
    replay: str | None = None
    log: str | None = None
    config: str | None = None
    unsupported: dict[str, int] = field(default_factory=dict)
    failure: str | None = None  # why the game does not count, if either side had an error

    @property
    def won(self) -> bool:
        return self.result == "victory" and not self.failure


@dataclass(frozen=True)
class GameFiles:
    """The files of one game share a folder and a name."""

    folder: Path
    name: str

    def __getitem__(self, suffix: str) -> Path:
        return self.folder / (self.name + suffix)

    def existing(self) -> list[Path]:
        return sorted(self.folder.glob(f"{self.name}.*"))


def file_name(*parts: object) -> str:
    words = (re.sub(r"[^a-z0-9]+", "-", str(part).lower()) for part in parts)
    return "_".join(word.strip("-")[:_NAME_PART_LENGTH] for word in words)
