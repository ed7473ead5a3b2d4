"""Many games from one player's side: results, and what recurs in defeats."""

from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from bot.names import resolve
from lab.review.findings import Finding
from lab.review.page import write_page
from lab.review.report import Refusal, Report, Standing

INDEX_PAGE = "index.html"
_EXAMPLES = 3


@dataclass(frozen=True)
class Row:
    report: Report
    ours: Standing
    theirs: Standing


@dataclass(frozen=True)
class Record:
    name: str
    engine: str  # results on different engines are never added up
    results: Counter[str]


@dataclass(frozen=True)
class Recurrence:
    kind: str
    defeats: int
    victories: int  # in which it was a headline too
    examples: list[tuple[Row, Finding]]


@dataclass(frozen=True)
class Index:
    subject: str
    rows: list[Row]

    def count(self, result: str) -> int:
        return sum(row.ours.result == result for row in self.rows)

    @property
    def tables(self) -> dict[str, list[Record]]:
        return {
            "Opponent": self._records(lambda row: row.theirs.name),
            "Opponent's race": self._records(lambda row: row.theirs.race),
            "Map": self._records(lambda row: row.report.map),
            "Strategy": self._records(lambda row: row.ours.strategy),
        }

    @property
    def totals(self) -> list[Record]:
        return self._records(lambda row: self.subject)

    @property
    def recurrences(self) -> list[Recurrence]:
        """Each kind of finding, by the number of defeats in which it was a headline."""
        seen: dict[tuple[str, str], list[tuple[Row, Finding]]] = defaultdict(list)
        for row in self.rows:
            for kind, worst in {each.kind: each for each in row.ours.headlines[::-1]}.items():
                seen[row.ours.result, kind].append((row, worst))
        found = [
            Recurrence(
                kind,
                len(cases),
                len(seen.get(("victory", kind), ())),
                sorted(cases, key=lambda case: -case[1].weight)[:_EXAMPLES],
            )
            for (result, kind), cases in seen.items()
            if result == "defeat"
        ]
        return sorted(found, key=lambda each: (-each.defeats, -each.examples[0][1].weight))

    def _records(self, key: Callable[[Row], str]) -> list[Record]:
        groups: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
        for row in self.rows:
            groups[key(row), row.report.engine][row.ours.result] += 1
        records = [Record(name, engine, results) for (name, engine), results in groups.items()]
        return sorted(records, key=lambda record: (-record.results.total(), record.name))


def index_of(reports: list[Report], player: str | None) -> Index:
    """From the side of `player`; or else of the bot, of whoever is in most games, or the Terran."""
    names = Counter(each.name for report in reports for each in report.standings)
    regular, games = names.most_common(1)[0]
    subject = regular if games > len(reports) / 2 else None
    if player:
        subject = player if player in names else resolve(player, names, "player")

    def claim(standing: Standing) -> tuple[bool, bool, bool, int]:
        recorded = standing.is_recorder and not player
        return recorded, standing.name == subject, standing.race == "Terran", -standing.id

    rows = [Row(report, *sorted(report.standings, key=claim, reverse=True)) for report in reports]
    rows = [row for row in rows if not player or row.ours.name == subject]
    subject, games = Counter(row.ours.name for row in rows).most_common(1)[0]
    return Index(subject if games > len(rows) / 2 else "The Terran side", rows)


def write_index(index: Index, refusals: list[Refusal], path: Path) -> None:
    write_page("index.html", path, index=index, refusals=refusals)
