"""Runs a game: players' input, the loops, the ending and the digest."""

import hashlib
import heapq
import itertools
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

import numpy as np
from s2clientprotocol import error_pb2 as results
from sc2.data import Result

from bot.rules.clock import loops
from lab.sandbox.core.loop import advance
from lab.sandbox.engine import commands, events, start
from lab.sandbox.engine.commands import Command
from lab.sandbox.engine.game import Game, TooManyUnits
from lab.sandbox.engine.side import Entrant
from lab.sandbox.engine.variants import Variants
from lab.sandbox.maps import GameMap

TIE_LOOP = loops(60 * 60)
# A quiet spell, and then a countdown of the same length.
STALEMATE_LOOPS = 2 * loops(180)
CHECK_LOOPS = 160
# The score's collection rate looks back 240 loops.
INCOME_SAMPLE_LOOPS = 80


def _run_first(queue: list[Any]) -> None:
    with suppress(TooManyUnits):  # a unit that there is no room for does not appear
        heapq.heappop(queue)[-1]()


class Simulation:
    def __init__(
        self,
        game_map: GameMap,
        entrants: Sequence[Entrant],
        seed: int,
        variants: Variants,
        spawns: Sequence[int] | None = None,
    ) -> None:
        self.game, self.entrants = Game(game_map, seed, variants), entrants
        self.results: dict[int, Result] = {}
        self.collected: list[list[tuple[float, float]]] = []  # each player's, at each sample
        self._input: list[tuple[int, int, int, Callable[[], None]]] = []
        self._sequence = itertools.count()
        self._commanded: set[int] = set()
        self._digest = hashlib.blake2b(repr((seed, variants)).encode(), digest_size=8)
        start.populate(self.game, entrants, spawns)
        self._contested = len(entrants) == 2 and len(game_map.starts) >= 2
        self._sample()
        self.game.every(INCOME_SAMPLE_LOOPS, self._sample)

    def defer(self, owner: int, action: Callable[[], None], delay: int = 0) -> None:
        """Input takes effect as a step begins, player 1's first, however it arrived."""
        heapq.heappush(self._input, (self.game.loop + delay, owner, next(self._sequence), action))

    def submit(self, command: Command) -> int:
        """Check a command now, and carry it out later. Gives an ActionResult."""
        game = self.game
        if not commands.is_modelled(command.ability):
            game.unsupported[command.ability] += 1
            return results.NotSupported
        result = commands.run(game, command, for_real=False)
        # A queued command may rest on one that has not been carried out yet.
        if result != results.Success and not (command.queued and self._commanded & {*command.tags}):
            return result
        self._commanded.update(command.tags)
        self.defer(command.owner, lambda: self._obey(command), game.variants.order_delay)
        return results.Success

    def _obey(self, command: Command) -> None:
        result = commands.run(self.game, command, for_real=True)
        if result != results.Success:
            self.game.sides[command.owner].errors.append((command.tags[0], command.ability, result))

    def run_to(self, until: int) -> None:
        game = self.game
        self._commanded.clear()
        while game.loop < until and not self.results:
            while self._input and self._input[0][0] <= game.loop:
                _run_first(self._input)
            self._settle_events()
            game.terrain.refresh()
            stop = min(until, game.timers[0][0], self._input[0][0] if self._input else until)
            advance(game.memory, stop)
            self._settle_events()
            while game.timers[0][0] <= game.loop:
                _run_first(game.timers)
            self._settle_events()
        game.terrain.refresh()
        game.effects = [effect for effect in game.effects if effect.until > game.loop]

    def _settle_events(self) -> None:
        game = self.game
        if game.core.event_count:
            events.handle(game)
        if game.lost_structure:
            game.lost_structure = False
            self._check_victory()

    def _check_victory(self) -> None:
        standing = [self.game.counted(owner).vital > 0 for owner in (1, 2)]
        if self._contested and not all(standing):
            self.end(standing.index(True) + 1 if any(standing) else 0)

    def end(self, winner: int) -> None:
        """A winner of 0 is a tie."""
        for owner in range(1, len(self.entrants) + 1):
            outcome = Result.Victory if owner == winner else Result.Defeat
            self.results.setdefault(owner, outcome if winner else Result.Tie)

    def _sample(self) -> bool:
        game = self.game
        self.collected.append([(p.collected_minerals, p.collected_gas) for p in game.players])
        for owner, entrant in enumerate(self.entrants, 1):
            if entrant.income:
                moments, multipliers = np.transpose(entrant.income)
                game.players[owner].income = np.interp(game.loop, moments, multipliers)
        if game.loop % CHECK_LOOPS == 0:
            self._digest.update(self._state())
        quiet = game.loop - max(player.active_loop for player in game.players[1:])
        if game.loop >= TIE_LOOP or (self._contested and quiet >= STALEMATE_LOOPS):
            self.end(0)
        return True

    def _state(self) -> bytes:
        table, players = self.game.table, self.game.memory["players"]
        fields = [table[name] for name in ("tag", "x", "y", "health", "energy", "order_count")]
        return np.concatenate([*fields, players["minerals"][0], players["gas"][0]]).tobytes()

    def digest(self) -> str:
        """Covers the state at regular moments from the first loop to the present one."""
        digest = self._digest.copy()
        digest.update(self._state())
        return digest.hexdigest()
