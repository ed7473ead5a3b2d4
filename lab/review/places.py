"""Puts a place on the map into words, by the bases near it."""

import math

from bot.rules.facts import Role
from lab.review.timeline import Player, Point, Timeline

_AT_BASE = 16  # cells from a town hall
_NEAR_BASE = 32
_ORDINALS = ("third", "fourth", "fifth")
_FARTHEST_NATURAL = 42  # from the main, as the crow flies


class Gazetteer:
    def __init__(self, timeline: Timeline) -> None:
        self._bases = [base for player in timeline.players for base in _bases(player)]

    def describe(self, place: Point, loop: int) -> str:
        standing = [
            (math.dist(place, at), name) for since, at, name in self._bases if since <= loop
        ]
        distance, name = min(standing, default=(math.inf, ""))
        if distance > _NEAR_BASE:
            return "in the open"
        return f"{'at' if distance <= _AT_BASE else 'near'} {name}"


def _bases(player: Player) -> list[tuple[int, Point, str]]:
    start = player.start
    halls = [life for life in player.lives if life.kind.role == Role.TOWN_HALL]
    sites = [site for life in halls for site in life.places]
    if start is None:
        return [(loop, at, f"a base of {player.name}") for loop, at in sites]
    away = [(loop, at) for loop, at in sites if math.dist(at, start) > _AT_BASE]
    bases = [(0, start, f"{player.name}'s main")]
    nearby = [site for site in away if math.dist(site[1], start) <= _FARTHEST_NATURAL]
    if nearby:
        bases.append((*min(nearby), f"{player.name}'s natural"))
    ordinals = iter(() if player.fogged or not nearby else _ORDINALS)
    for loop, at in sorted(away):
        if all(math.dist(at, known) > _AT_BASE for _, known, _ in bases):
            bases.append((loop, at, f"{player.name}'s {next(ordinals, 'outer')} base"))
    return bases
