"""Whole games with one rule for the tanks."""

from typing import Any

from sc2.data import Difficulty

from bot.player import Holdfast
from bot.world import World
from lab import sparring
from lab.matches.embedded import play_bots
from lab.tanks.counts import Morphs, Reversals
from lab.tanks.rules import Rule


class Watched(Holdfast):
    def __init__(self, rule: Rule, seed: int) -> None:
        super().__init__(seed=seed)
        self._rule = rule
        self.morphs, self.reversals = Morphs(), Reversals()

    def make_tanks(self, world: World) -> Any:
        return self._rule(self.journal)

    async def on_step(self, iteration: int) -> None:
        await super().on_step(iteration)
        if world := self.world:
            self.morphs.watch(world.own, world.loop)
            self.reversals.watch(self.army.squads, world.enemy, world.loop)


def play(rule: Rule, opponent: str, seed: int, minutes: float) -> Watched:
    player, rival = Watched(rule, seed), sparring.create(opponent, Difficulty.VeryHard, seed)
    play_bots(player, rival, seed=seed, seconds=60 * minutes)
    if player.errors:
        raise RuntimeError(f"errors in {', '.join(player.faults)} against {opponent}, seed {seed}")
    return player
