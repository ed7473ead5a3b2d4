"""The bot's decisions, each with its reason, on their way to the recording."""

from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Decision:
    loop: int
    kind: str  # stance, destination, goal, tank, mode, depot, fight, strategy, error
    subject: str | int  # a squad's name or a unit's tag
    choice: str
    reason: str
    details: dict[str, Any] = field(default_factory=dict)  # plain JSON values


class Journal:
    def __init__(self) -> None:
        self._unread: list[Decision] = []

    def note(
        self, loop: int, kind: str, subject: str | int, choice: str, reason: str, **details: Any
    ) -> None:
        self._unread.append(Decision(loop, kind, subject, choice, reason, details))

    def drain(self) -> list[Decision]:
        """The decisions since the last call."""
        unread, self._unread = self._unread, []
        return unread
