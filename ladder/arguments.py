"""The arguments with which a ladder starts a bot."""

import argparse
from dataclasses import dataclass


@dataclass(frozen=True)
class Invitation:
    host: str
    port: int
    start_port: int | None
    opponent_id: str
    realtime: bool = False

    @classmethod
    def parse(cls, arguments: list[str]) -> "Invitation":
        """Other ladder managers pass more arguments, which are ignored."""
        parser = argparse.ArgumentParser(description="Join a ladder game.", allow_abbrev=False)
        parser.add_argument("--GamePort", type=int, required=True)
        parser.add_argument("--LadderServer", nargs="?")
        parser.add_argument("--StartPort", type=int, nargs="?")
        parser.add_argument("--OpponentId", nargs="?")
        parser.add_argument("--RealTime", nargs="?", const="true", default="false")
        given, _ = parser.parse_known_args(arguments)
        return cls(
            host=given.LadderServer or "127.0.0.1",
            port=given.GamePort,
            start_port=given.StartPort,
            opponent_id=given.OpponentId or "unknown",
            realtime=given.RealTime.lower() not in ("false", "0"),
        )

    def arguments(self) -> list[str]:
        return [
            *("--GamePort", str(self.port), "--LadderServer", self.host),
            *("--StartPort", str(self.start_port), "--OpponentId", self.opponent_id),
            *(["--RealTime"] if self.realtime else []),
        ]
