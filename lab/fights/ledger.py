"""Keeps count during one bout, and says when it is over."""

from dataclasses import replace

from bot.rules.catalogue import standard
from bot.rules.stats import AIR, GROUND
from bot.world.units import Units, joined
from lab.fights.bouts import Bout, View

_CHECK_EVERY = 4  # steps
_TO_APPEAR = 8  # loops after a spawn is due


class Ledger:
    def __init__(self) -> None:
        self._values: tuple[dict[int, float], dict[int, float]] = {}, {}  # by tag
        self._present: list[dict[int, int]] = [{}, {}]  # the row of each tag, in the last views
        self._passengers: tuple[dict[int, Units], dict[int, Units]] = {}, {}
        self._views: tuple[View, ...] = ()
        self._lost = [0.0, 0.0]
        self._steps = self._hurt_at = 0
        self._life = 0.0

    def update(self, views: tuple[View, View]) -> list[tuple[int, int, int]]:
        """Returns the side, tag and type of each unit that has just appeared."""
        newcomers = []
        for side, view in enumerate(views):
            values, passengers, dead = self._values[side], self._passengers[side], view.world.dead
            present = {tag: row for row, tag in enumerate(view.units["tag"].tolist())}
            for tag in sorted(present.keys() - values.keys()):
                unit = int(view.units["type"][present[tag]])
                values[tag] = float(standard().stats["value"][unit])
                newcomers.append((side, tag, unit))
            for tag in self._present[side].keys() - present.keys():
                row = self._present[side][tag]
                passengers[tag] = self._views[side].units[row : row + 1]
            for tag in [tag for tag in passengers if tag in dead or tag in present]:
                del passengers[tag]
            self._lost[side] += sum(values.get(tag, 0.0) for tag in dead)
            self._present[side] = present
        self._views, self._steps = views, self._steps + 1
        return newcomers

    def is_over(self, bout: Bout, views: tuple[View, View]) -> bool:
        loop = views[0].loop
        if loop >= bout.longest or (bout.stop and bout.stop(*views)):
            return True
        if self._steps % _CHECK_EVERY:
            return False
        first, second = (view.units for view in self.with_passengers(views))
        life = sum(units["health"].sum() + units["shield"].sum() for units in (first, second))
        self._hurt_at, self._life = loop if life < self._life else self._hurt_at, life
        if bout.patience and loop - self._hurt_at > bout.patience:
            return True
        if bout.stop or any(each.after and loop < each.after + _TO_APPEAR for each in bout.spawns):
            return False
        armed = all(standard().stats["armed"][units["type"]].any() for units in (first, second))
        return not (armed and (_can_hit(first, second) or _can_hit(second, first)))

    def with_passengers(self, views: tuple[View, View]) -> tuple[View, View]:
        """With the units that are inside others, as they were last seen."""
        first, second = (
            replace(view, units=joined(view.units, *inside.values())) if inside else view
            for view, inside in zip(views, self._passengers, strict=True)
        )
        return first, second

    def totals(self) -> tuple[tuple[float, float], tuple[float, float]]:
        """Each side's value spawned, and value lost."""
        first, second = (sum(values.values()) for values in self._values)
        return (first, second), (self._lost[0], self._lost[1])


def _can_hit(units: Units, targets: Units) -> bool:
    attacks, flying = standard().weapons["attacks"][units["type"]], targets["flying"]
    return bool(
        (attacks[:, GROUND].any() and not flying.all()) or (attacks[:, AIR].any() and flying.any())
    )
