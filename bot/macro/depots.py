"""Depots stay down, except that the wall's go up for enemies on the ground."""

from sc2.ids.ability_id import AbilityId
from sc2.ids.unit_typeid import UnitTypeId as U

from bot.commitment import Commitment, Resolve
from bot.journal import Journal
from bot.macro.config import MacroConfig
from bot.orders import Order
from bot.world import World
from bot.world.units import distances, position, select

_LOWER_DELAY = 45  # loops
_FAR = 100.0
_SALLY_ODDS, _A_RUN_BY = 1.2, 500.0  # our value over theirs; and theirs, below which we still close


class Depots:
    def __init__(self, config: MacroConfig, journal: Journal) -> None:
        self._journal = journal
        self._resolve = Resolve(
            -config.raise_depots_within, -config.lower_depots_beyond, leave_delay=_LOWER_DELAY
        )
        self._closed = Commitment()

    def step(self, world: World) -> list[Order]:
        own, wall = world.own, world.layout.wall
        gates = wall.depots if wall and self._should_close(world) else ()
        depots = select(own, (own["kind"] == U.SUPPLYDEPOT.value) & (own["build_progress"] == 1))
        depots = select(depots, depots["order_count"] == 0)
        orders = []
        for row, (tag, type_id) in enumerate(
            zip(depots["tag"].tolist(), depots["type"].tolist(), strict=True)
        ):
            up = type_id == U.SUPPLYDEPOT.value
            if up != (bool(gates) and position(depots, row) in gates):
                morph = (
                    AbilityId.MORPH_SUPPLYDEPOT_LOWER if up else AbilityId.MORPH_SUPPLYDEPOT_RAISE
                )
                orders.append(Order(tag, morph))
        return orders

    def _should_close(self, world: World) -> bool:
        assert world.layout.wall
        enemy = world.enemy
        walkers = select(enemy, ~enemy["flying"] & ~enemy["structure"])
        # Closing on those who are already in, or on an army that can win outside, only splits it.
        walkers = select(
            walkers, ~world.layout.main[walkers["y"].astype(int), walkers["x"].astype(int)]
        )
        theirs = world.catalogue.stats["value"][walkers["type"]].sum()
        sallying = not world.walled_in and world.army_value > _SALLY_ODDS * theirs > _A_RUN_BY
        apart = distances(walkers, world.layout.wall.top)
        nearest = _FAR if sallying else float(apart.min(initial=_FAR))
        before, self._closed = self._closed, self._closed.after(-nearest, world.loop, self._resolve)
        if before.on != self._closed.on:
            choice, reason = (
                ("raise", "enemies at the ramp")
                if self._closed.on
                else ("lower", "the ramp is clear")
            )
            self._journal.note(world.loop, "depot", "wall", choice, reason)
        return self._closed.on
