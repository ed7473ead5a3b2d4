"""Follows a replay's tracker events: every unit's life, the upgrades and the score."""

import math
from collections import defaultdict
from functools import cache
from typing import Any

from bot.rules.catalogue import standard
from bot.rules.facts import UnitType
from lab.review.timeline import Life, Point

Event = dict[str, Any]

_FIXED_POINT = 4096
_DOORSTEP = 8  # cells from a structure's centre within which its units come out
_SKINS = {"GhostAlternate": "Ghost", "GhostNova": "Ghost"}


class Tracker:
    def __init__(self, events: list[Event]) -> None:
        self.lives: dict[int, list[Life]] = defaultdict(list)
        self.upgrades: dict[int, list[tuple[int, str]]] = defaultdict(list)
        self.samples: dict[int, list[tuple[float, ...]]] = defaultdict(list)
        self.resources: list[Point] = []
        self.player_of_user: dict[int, int] = {}
        self._by_tag: dict[tuple[int, int], Life] = {}
        handlers = {
            "SPlayerSetupEvent": self._setup,
            "SPlayerStatsEvent": self._stats,
            "SUnitBornEvent": self._born,
            "SUnitInitEvent": self._appear,
            "SUnitDoneEvent": self._done,
            "SUnitTypeChangeEvent": self._change,
            "SUnitDiedEvent": self._died,
            "SUpgradeEvent": self._upgrade,
        }
        for event in events:
            if handler := handlers.get(event["_event"].rpartition(".")[2]):
                handler(event)

    def _setup(self, event: Event) -> None:
        self.player_of_user[event["m_userId"]] = event["m_playerId"]

    def _stats(self, event: Event) -> None:
        stats = event["m_stats"]

        def both(figure: str) -> int:
            return stats[f"m_scoreValueMinerals{figure}"] + stats[f"m_scoreValueVespene{figure}"]

        sample = (
            event["_gameloop"],
            stats["m_scoreValueFoodUsed"] / _FIXED_POINT,
            stats["m_scoreValueFoodMade"] / _FIXED_POINT,
            stats["m_scoreValueWorkersActiveCount"],
            both("CollectionRate"),
            both("UsedCurrentArmy"),
            both("Current"),
        )
        self.samples[event["m_playerId"]].append(sample)

    def _appear(self, event: Event) -> Life | None:
        name, loop, owner = event["m_unitTypeName"], event["_gameloop"], event["m_controlPlayerId"]
        if b"MineralField" in name or b"Geyser" in name:
            self.resources.append(_place(event))
        kind = _type_named(name)
        if kind is None or (event.get("m_creatorAbilityName") or b"").startswith(b"Hallucination"):
            return None
        life = Life(event["m_unitTagIndex"], [(loop, kind)], [(loop, _place(event))], None)
        self._by_tag[_tag(event)] = life
        self.lives[owner].append(life)
        return life

    def _born(self, event: Event) -> None:
        if life := self._appear(event):
            life.done = event["_gameloop"]
            maker = self._by_tag.get(_tag(event, "m_creatorUnitTag"))
            if maker and event["m_creatorAbilityName"].endswith(b"Train"):
                _notice_landing(maker, _place(event))

    def _done(self, event: Event) -> None:
        if life := self._by_tag.get(_tag(event)):
            life.done = event["_gameloop"]

    def _change(self, event: Event) -> None:
        life, kind = self._by_tag.get(_tag(event)), _type_named(event["m_unitTypeName"])
        if life and kind:
            life.forms.append((event["_gameloop"], kind))

    def _died(self, event: Event) -> None:
        if life := self._by_tag.pop(_tag(event), None):
            life.ended = event["_gameloop"]
            if event["m_killerPlayerId"] is not None:
                life.killed_at = _place(event)

    def _upgrade(self, event: Event) -> None:
        name = _text(event["m_upgradeTypeName"])
        self.upgrades[event["m_playerId"]].append((event["_gameloop"], name))


def _notice_landing(maker: Life, door: Point) -> None:
    """A landing is logged with no position, but the next unit to come out gives it away."""
    if maker.forms[0][1].is_structure and math.dist(door, maker.places[-1][1]) > _DOORSTEP:
        flights = [index for index, (_, form) in enumerate(maker.forms[:-1]) if form.flying]
        if flights:
            maker.places.append((maker.forms[flights[-1] + 1][0], door))


@cache
def _type_named(raw: bytes) -> UnitType | None:
    name = _SKINS.get(_text(raw), _text(raw))
    return next((kind for kind in standard().units.values() if kind.name == name), None)


def _text(raw: bytes) -> str:
    return raw.decode(errors="replace")


def _tag(event: Event, prefix: str = "m_unitTag") -> Any:
    return event.get(f"{prefix}Index"), event.get(f"{prefix}Recycle")


def _place(event: Event) -> Point:
    return event["m_x"], event["m_y"]
