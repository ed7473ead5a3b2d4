"""Reads a real .SC2Replay of any race, patch and language into a timeline."""

import html

import numpy as np

from bot.errors import InputError
from bot.rules.clock import clock
from bot.rules.facts import Role
from lab.review.archive import Streams, read_streams
from lab.review.timeline import SAMPLE, Player, Point, Remark, Timeline
from lab.review.tracker import Tracker

_RACES = {"Terr": "Terran", "Prot": "Protoss", "Zerg": "Zerg"}
_RESULTS = {"Win": "victory", "Loss": "defeat", "Tie": "tie", 1: "victory", 2: "defeat", 3: "tie"}
_MARGIN = 10  # cells drawn round the outermost resources, as a replay has no map size


def read_replay(content: bytes) -> Timeline:
    return timeline_of(read_streams(content))


def timeline_of(streams: Streams) -> Timeline:
    title = streams.metadata.get("Title") or _plain(streams.details["m_title"])
    count = len(streams.details["m_playerList"])
    if count != 2:
        what = "a team or free-for-all game of" if count > 2 else "a game of"
        raise InputError(f"{what} {count} player(s); only one against one can be reviewed")
    tracker = Tracker(streams.tracker)
    players = _player(1, streams, tracker), _player(2, streams, tracker)
    if not all(len(player.samples) for player in players):
        sides = " against ".join(f"{player.race} ({player.result})" for player in players)
        raise InputError(
            "the replay has no tracker events, as in anonymised packs and before patch 2.0.8; "
            f"it tells only: {sides} on {title}, {clock(streams.game_loops)}"
        )
    # AI Arena plays on 4.10 with the present balance patched into its maps.
    patched = "AIE" in title + streams.metadata.get("MapName", "")
    built = [place for player in players for life in player.lives for _, place in life.places]
    return Timeline(
        engine="sc2",
        map=title,
        game_loops=streams.game_loops,
        players=players,
        bounds=_bounds(tracker.resources + built),
        resources=tracker.resources,
        patch=() if patched else streams.version,
        chat=_chat(streams, tracker, players),
    )


def _player(number: int, streams: Streams, tracker: Tracker) -> Player:
    """Race and result come from the metadata where there is some: the details are localised."""
    details = streams.details["m_playerList"][number - 1]
    listed = streams.metadata.get("Players", [])
    facts: dict[str, str] = next((each for each in listed if each["PlayerID"] == number), {})
    lives = tracker.lives[number]
    hall = next((life for life in lives if life.kind.role == Role.TOWN_HALL), None)
    race = _RACES.get(facts.get("AssignedRace", ""), hall.kind.race.name if hall else "Unknown")
    return Player(
        id=number,
        name=_plain(details["m_name"]) or f"Player {number}",
        race=race,
        result=_RESULTS.get(facts.get("Result", details["m_result"]), "unknown"),
        samples=np.array(tracker.samples[number], SAMPLE),
        lives=lives,
        upgrades=tracker.upgrades[number],
        start=hall.places[0][1] if hall else None,
    )


def _chat(streams: Streams, tracker: Tracker, players: tuple[Player, Player]) -> list[Remark]:
    names = {player.id: player.name for player in players}
    return [
        Remark(
            event["_gameloop"],
            names.get(tracker.player_of_user.get(event["_userid"]["m_userId"], 0), "Observer"),
            event["m_string"].decode(errors="replace"),
        )
        for event in streams.messages
        if event["_event"].endswith("SChatMessage")
    ]


def _plain(raw: bytes) -> str:
    """A name without its clan, which the game's markup puts first: `&lt;Clan&gt;<sp/>Name`."""
    return html.unescape(raw.decode(errors="replace").rpartition("&gt;<sp/>")[2])


def _bounds(places: list[Point]) -> tuple[float, float, float, float]:
    xs, ys = zip(*places, strict=True) if places else ((0,), (0,))
    return min(xs) - _MARGIN, min(ys) - _MARGIN, max(xs) + _MARGIN, max(ys) + _MARGIN
