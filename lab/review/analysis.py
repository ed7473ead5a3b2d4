"""Runs every analysis on a timeline."""

from dataclasses import dataclass

from bot.rules.clock import clock
from lab.review.builds import Step, build_order
from lab.review.fights import Fight, fights_of
from lab.review.findings import Evidence, Finding, findings_of, headlines
from lab.review.planning import Comparison, compare
from lab.review.tanks import Tank, tanks_of
from lab.review.timeline import Player, Timeline

_HEADLINES = 5


@dataclass(frozen=True)
class Side:
    player: Player
    steps: list[Step]
    tanks: list[Tank]
    findings: list[Finding]
    comparison: Comparison | None

    @property
    def headlines(self) -> list[Finding]:
        return headlines(self.findings, _HEADLINES)

    @property
    def heading(self) -> str:
        if self.player.result == "defeat":
            return f"What cost {self.player.name} the game"
        return f"What went wrong for {self.player.name}"


@dataclass(frozen=True)
class Review:
    timeline: Timeline
    sides: list[Side]  # the bot first, where it is a recording
    fights: list[Fight]

    @property
    def loser_first(self) -> list[Side]:
        return sorted(self.sides, key=lambda side: side.player.result != "defeat")

    @property
    def outcome(self) -> str:
        first, second = (f"{side.player.name} ({side.player.race})" for side in self.sides)
        verbs = {"victory": "beat", "defeat": "lost to", "tie": "tied with"}
        verb = verbs.get(self.sides[0].player.result, "played")
        return f"{first} {verb} {second} in {clock(self.timeline.game_loops)}"

    @property
    def setting(self) -> str:
        timeline = self.timeline
        facts = [
            timeline.map,
            f"engine: {timeline.engine}",
            timeline.patch and f"patch {'.'.join(map(str, timeline.patch))}",
            timeline.seed is not None and f"seed {timeline.seed}",
            timeline.strategy and f"strategy: {timeline.strategy}",
        ]
        return " · ".join(str(fact) for fact in facts if fact)


def review_of(timeline: Timeline) -> Review:
    fights = fights_of(timeline)
    sides = []
    for player in sorted(timeline.players, key=lambda player: player.id != timeline.recorded_by):
        steps, tanks = build_order(player, timeline.patch), tanks_of(player, timeline.game_loops)
        findings = findings_of(Evidence(timeline, player, steps, tanks, fights))
        comparison = compare(player, steps, timeline.game_loops)
        sides.append(Side(player, steps, tanks, findings, comparison))
    return Review(timeline, sides, fights)
