"""Reviews one game: writes its page, and keeps what the terminal and an index need."""

from dataclasses import asdict, dataclass
from functools import reduce
from pathlib import Path
from typing import Any

from bot.errors import InputError
from bot.rules import wishlist
from bot.rules.catalogue import standard
from bot.rules.facts import Role
from bot.rules.tech import PRODUCERS
from lab.review import sources
from lab.review.analysis import Review, Side, review_of
from lab.review.findings import Finding
from lab.review.page import write_game_page
from lab.review.planning import Comparison
from lab.review.summary import figures

_OPENING_LENGTH = 3
_TELLING = {
    *(producer.name for producer in PRODUCERS),
    *("GATEWAY", "ROBOTICSFACILITY", "STARGATE", "TWILIGHTCOUNCIL", "FORGE"),
    *("SPAWNINGPOOL", "ROACHWARREN", "BANELINGNEST"),
}


@dataclass(frozen=True)
class Standing:
    """One player's part in a report."""

    id: int
    name: str
    race: str
    result: str
    is_recorder: bool
    strategy: str
    heading: str
    headlines: list[Finding]


@dataclass(frozen=True)
class Report:
    page: Path
    outcome: str
    setting: str
    engine: str
    map: str
    game_loops: int
    caveats: list[str]
    standings: list[Standing]  # the loser first
    document: dict[str, Any]  # what `--json` prints


@dataclass(frozen=True)
class Refusal:
    file: Path
    reason: str


@dataclass(frozen=True)
class Game:
    files: tuple[Path, ...]  # one, or a replay and then its recording
    page: Path


def write_report(recording: Path, out: Path | None = None) -> Path:
    """Write a game's page, beside its recording by default, and return where it is."""
    page = (out or recording.parent) / f"{recording.stem}.html"
    files = next(game for game in sources.pair(sources.files_in([recording])) if recording in game)
    outcome = report_on(Game(files, page))
    if isinstance(outcome, Refusal):
        raise InputError(f"{outcome.file}: {outcome.reason}")
    return page


def report_on(game: Game) -> Report | Refusal:
    try:
        timeline = reduce(sources.joined, map(sources.read, game.files))
    except InputError as error:
        return Refusal(game.files[0], str(error))
    review = review_of(timeline)
    write_game_page(review, game.page)
    return Report(
        page=game.page,
        outcome=review.outcome,
        setting=review.setting,
        engine=timeline.engine,
        map=timeline.map,
        game_loops=timeline.game_loops,
        caveats=timeline.caveats,
        standings=[_standing(review, side) for side in review.loser_first],
        document=_document(review, game),
    )


def _standing(review: Review, side: Side) -> Standing:
    player = side.player
    is_recorder = player.id == review.timeline.recorded_by
    strategy = (is_recorder and review.timeline.strategy) or _opening(side)
    return Standing(
        player.id,
        player.name,
        player.race,
        player.result,
        is_recorder,
        strategy,
        side.heading,
        side.headlines,
    )


def _opening(side: Side) -> str:
    """A replay names no strategy, so its first few telling structures stand for one."""
    telling = [
        wishlist.label(step.item)
        for step in side.steps
        if step.kind == "structure"
        and (step.item.name in _TELLING or standard().unit(step.item.value).role == Role.TOWN_HALL)
    ]
    return ", ".join(telling[:_OPENING_LENGTH]) or "nothing built"


def _document(review: Review, game: Game) -> dict[str, Any]:
    timeline = review.timeline
    sides = sorted(review.sides, key=lambda side: side.player.id)
    return {
        "report": str(game.page),
        "files": [str(file) for file in game.files],
        "engine": timeline.engine,
        "map": timeline.map,
        "game_loops": timeline.game_loops,
        "caveats": timeline.caveats,
        "players": [_player(side, timeline.game_loops) for side in sides],
        "fights": [
            {
                "start_loop": fight.start,
                "end_loop": fight.end,
                "where": fight.where,
                "lost": {str(player): toll.value for player, toll in fight.tolls.items()},
                "forecast": asdict(fight.forecast) if fight.forecast else None,
            }
            for fight in review.fights
        ],
    }


def _player(side: Side, game_loops: int) -> dict[str, Any]:
    player = side.player
    return {
        "id": player.id,
        "name": player.name,
        "race": player.race.lower(),
        "result": player.result,
        "fogged": player.fogged,
        "build_order": [
            {"item": step.item.name, "kind": step.kind, "start_loop": step.start}
            for step in side.steps
        ],
        **figures(player, game_loops),
        "findings": [
            {"kind": each.kind, "start_loop": each.start, "end_loop": each.end, "text": each.text}
            for each in side.findings
        ],
        "planner": _planner(side.comparison) if side.comparison else None,
    }


def _planner(comparison: Comparison) -> dict[str, Any]:
    entries = comparison.order.entries
    return {
        "player_loop": comparison.player_loop,
        "planner_loop": comparison.order.makespan_loops,
        "order": [{"item": each.item.name, "start_loop": each.start_loop} for each in entries],
    }
