"""Puts a place on the map into words, by the bases near it."""

import math

from bot.rules.facts import Role
from lab.review.timeline import Player, Point, Timeline

_AT_BASE = 16  # cells from a town hall
_NEAR_BASE = 32
_FARTHEST_NATURAL = 42  # from the main, as the crow flies
_LATER_BASES = ("third base", "fourth base", "fifth base")


class Gazetteer:
    """Speaks of bases from the side of `viewer`, or by their owners' names if there is none."""

    def __init__(self, timeline: Timeline, viewer: Player | None = None) -> None:
        self._bases: list[tuple[int, Point, str]] = []
        for player in timeline.players:
            whose = "the" if player is viewer else "the enemy's" if viewer else f"{player.name}'s"
            self._bases += [(loop, at, f"{whose} {name}") for loop, at, name in _bases(player)]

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
    sites = sorted(site for life in halls for site in life.places)
    if start is None:
        return [(loop, at, "base") for loop, at in sites]
    bases = [(0, start, "main")]
    nearby = [site for site in sites if _AT_BASE < math.dist(site[1], start) <= _FARTHEST_NATURAL]
    if nearby:
        bases.append((*nearby[0], "natural"))
    # The order in which bases were scouted is not that in which they were taken.
    names = iter(() if player.fogged or not nearby else _LATER_BASES)
    for loop, at in sites:
        if all(math.dist(at, known) > _AT_BASE for _, known, _ in bases):
            bases.append((loop, at, next(names, "outer base")))
    return bases
