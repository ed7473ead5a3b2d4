"""Runs bouts one after another inside a game, by debug commands."""

import asyncio
from collections.abc import Generator, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any, TypeAlias, TypeVar

import numpy as np
from s2clientprotocol import debug_pb2
from sc2.ids.upgrade_id import UpgradeId

from bot.orders import Order
from bot.rules.facts import Role
from bot.world import World
from bot.world.units import centre, distances, position, select
from lab.fights import research
from lab.fights.bouts import MIDDLE, Bout, BoutResult, Spawn, View
from lab.fights.ledger import Ledger

T = TypeVar("T")
Steps: TypeAlias = Generator[None, None, T]  # each `yield` waits for the next step

SIDES = (0, 1)
_TAKES_EFFECT = 2  # steps


class Referee:
    """Each side's client reports its world every step, then sends what it collects."""

    def __init__(self, bouts: Iterable[Bout], upgrades: Sequence[frozenset[UpgradeId]]) -> None:
        self.results: list[BoutResult] = []
        self.failure: Exception | None = None  # what ended the game early
        self._worlds: dict[int, World] = {}
        self._played: asyncio.Future[None] | None = None
        self._commands: tuple[list[Any], list[Any]] = [], []
        self._orders: list[Iterable[Order]] = [(), ()]
        self._permanent = np.zeros(0, np.int64)  # tags that keep the game going
        self._script = self._run(bouts, upgrades)

    async def report(self, side: int, world: World) -> None:
        """Returns once both sides have reported this step, and it has been played."""
        self._worlds[side] = world
        if self._played is None:
            self._played = asyncio.get_running_loop().create_future()
            await self._played
            return
        played, self._played = self._played, None
        try:
            next(self._script, None)
        except Exception as error:
            self.failure = error
            self._end()
        played.set_result(None)

    def collect(self, side: int) -> tuple[Iterable[Order], list[Any]]:
        orders, self._orders[side] = self._orders[side], ()
        commands = self._commands[side][:]
        self._commands[side].clear()
        return orders, commands

    def _run(
        self, bouts: Iterable[Bout], upgrades: Sequence[frozenset[UpgradeId]]
    ) -> Iterator[None]:
        # One worker goes on mining, or the game would be called a stalemate.
        for own in (world.own for world in self._worlds.values()):
            miner = own["tag"][own["role"] == Role.WORKER][:1]
            self._permanent = np.concatenate([self._permanent, own["tag"][own["structure"]], miner])
        for side in SIDES:
            yield from self._research(side, upgrades[side])
        for bout in bouts:
            yield from self._clear()
            self.results.append((yield from self._play(bout)))
        self._end()

    def _end(self) -> None:
        self._debug(0, end_game={"end_result": debug_pb2.DebugEndGame.Surrender})

    def _research(self, side: int, upgrades: frozenset[UpgradeId]) -> Steps[None]:
        if not upgrades:
            return
        self._toggle(side, *research.CHEATS)
        for upgrade in research.in_order(upgrades):
            self._spawn(research.buildings(side, upgrade))
            yield from self._wait()
            self._orders[side] = research.orders(self._worlds[side], upgrade)
            for _ in range(research.PATIENCE):
                if upgrade not in self._worlds[side].upgrades:
                    yield
            research.check(self._worlds[side], upgrade)
            yield from self._clear()
        self._toggle(side, *research.CHEATS)

    def _clear(self) -> Steps[None]:
        """Units die in full view, so that neither side remembers them."""
        for side in SIDES:
            self._toggle(side, "show_map")
        yield from self._wait()
        # Some units leave others behind when they die.
        while doomed := [
            tag for side in SIDES for tag in self._view(side, 0).units["tag"].tolist()
        ]:
            self._debug(0, kill_unit={"tag": doomed})
            yield from self._wait()
        for side in SIDES:
            self._toggle(side, "show_map")

    def _play(self, bout: Bout) -> Steps[BoutResult]:
        self._spawn(each for each in bout.spawns if not each.after)
        yield from self._wait()
        began, waiting = self._worlds[0].loop, [each for each in bout.spawns if each.after]
        ledger, first = Ledger(), None
        while True:
            views = self._views(began)
            first = first or views
            self._charge(bout.spawns, ledger.update(views))
            if ledger.is_over(bout, views):
                return BoutResult(first, ledger.with_passengers(views), *ledger.totals())
            self._spawn(each for each in waiting if each.after <= views[0].loop)
            waiting = [each for each in waiting if each.after > views[0].loop]
            self._orders = [list(bout.controllers[side](views[side])) for side in SIDES]
            yield

    def _views(self, began: int) -> tuple[View, View]:
        first, second = (self._view(side, began) for side in SIDES)
        return replace(first, enemy_at=_rally(second)), replace(second, enemy_at=_rally(first))

    def _view(self, side: int, began: int) -> View:
        world = self._worlds[side]
        staged = (world.own["tag"][:, None] != self._permanent).all(axis=1)
        return View(
            world, select(world.own, staged), staged.nonzero()[0], MIDDLE, world.loop - began
        )

    def _charge(self, spawns: Sequence[Spawn], newcomers: list[tuple[int, int, int]]) -> None:
        for side, tag, unit in newcomers:
            for spawn in spawns:
                if spawn.energy is not None and (spawn.side, spawn.unit.value) == (side, unit):
                    change = {"unit_value": "Energy", "value": spawn.energy, "unit_tag": tag}
                    self._debug(0, unit_value=change)

    def _spawn(self, spawns: Iterable[Spawn]) -> None:
        for spawn in spawns:
            unit = {"unit_type": spawn.unit.value, "owner": spawn.side + 1, "quantity": spawn.count}
            self._debug(0, create_unit={**unit, "pos": {"x": spawn.at[0], "y": spawn.at[1]}})

    def _toggle(self, side: int, *cheats: str) -> None:
        for cheat in cheats:
            self._debug(side, game_state=cheat)

    def _debug(self, side: int, **command: Any) -> None:
        self._commands[side].append(debug_pb2.DebugCommand(**command))

    def _wait(self) -> Steps[None]:
        for _ in range(_TAKES_EFFECT):
            yield


def _rally(view: View) -> tuple[float, float]:
    """The place of the unit nearest the army's middle, since the middle itself may be empty."""
    if not len(view.units):
        return MIDDLE
    return position(view.units, distances(view.units, centre(view.units)).argmin())
