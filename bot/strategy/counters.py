"""Shifts the army's mix towards whatever the battle estimate says beats the army we have seen."""

from collections.abc import Mapping

from sc2.ids.unit_typeid import UnitTypeId as U

from bot.commitment import Preference
from bot.journal import Journal
from bot.rules.clock import loops
from bot.rules.facts import Role
from bot.rules.stats import AIR, LIGHT
from bot.rules.wishlist import label
from bot.strategy.config import StrategyConfig
from bot.strategy.forecast import forecast
from bot.strategy.intel import Reading
from bot.world import World
from bot.world.units import imagined, select

# Each answer, and the margin by which it must win to repay its tech and its upgrades forgone.
_ANSWERS = {
    U.MARINE: 0.0,
    U.MARAUDER: 0.02,
    U.SIEGETANK: 0.02,
    U.VIKINGFIGHTER: 0.02,
    U.WIDOWMINE: 0.4,
    U.HELLION: 0.15,
    U.LIBERATOR: 0.12,
    U.THOR: 0.2,
    U.GHOST: 0.12,
}
_LEAST_KEPT, _VIKINGS_AT_MOST = 0.25, 0.6
_LEAST_SEEN = 800.0  # army value, below which the enemy's plans are not yet shown
_DELAY, _LEAST_STAY = loops(10), loops(45)


class Counters:
    def __init__(self, mix: Mapping[U, float], config: StrategyConfig, journal: Journal) -> None:
        self._mix, self._config, self._journal = mix, config, journal
        self._answer: Preference[U] = Preference(config.counter_margin, _DELAY, _LEAST_STAY)
        self._scores: dict[U, float] = {}
        self._untried: list[U] = []
        self._able = mix

    def mix(self, world: World, reading: Reading) -> Mapping[U, float]:
        """Weighs one answer a call, which keeps every step short."""
        known = world.known
        if (
            world.catalogue.stats["value"][known["type"]][known["role"] == Role.ARMY].sum()
            >= _LEAST_SEEN
        ):
            if not self._untried:
                self._untried, self._able = list(_ANSWERS), _able_to_hit(world, self._mix)
            answer = self._untried.pop()
            self._scores[answer] = self._margin(world, reading, answer) - _ANSWERS[answer]
            if not self._untried:
                self._choose(world)
        return self._with(self._answer.choice) if self._answer.choice else self._able

    def _choose(self, world: World) -> None:
        before, answer = self._answer.choice, self._answer.choose(self._scores, world.loop)
        if answer != before:
            reason = "the estimate favours it against the army seen"
            self._journal.note(world.loop, "goal", "mix", f"more of {label(answer)}", reason)

    def _with(self, answer: U) -> dict[U, float]:
        share = self._config.counter_share
        mix = {unit: part * (1 - share) for unit, part in self._able.items()}
        return mix | {answer: mix.get(answer, 0.0) + share}

    def _margin(self, world: World, reading: Reading, answer: U) -> float:
        mix, stats = self._with(answer), world.catalogue.stats
        heads = {unit: share / stats["supply"][unit.value] for unit, share in mix.items()}
        cost = sum(count * stats["value"][unit.value] for unit, count in heads.items())
        scale = max(reading.army_value, 3 * _LEAST_SEEN) / cost
        army = imagined(
            world.catalogue, {unit: round(count * scale) for unit, count in heads.items()}
        )
        return forecast(world, army, reading.army, positions=False).margin


def _able_to_hit(world: World, mix: Mapping[U, float]) -> dict[U, float]:
    """Units that cannot shoot up keep only the share of the enemy's army that walks."""
    army, catalogue = select(world.known, world.known["role"] == Role.ARMY), world.catalogue
    values = catalogue.stats["value"][army["type"]] * catalogue.stats["armed"][army["type"]]
    walking = round(float(1 - values[army["flying"]].sum() / max(values.sum(), 1)) * 4) / 4
    shares = {}
    for unit, share in mix.items():
        ground, air = catalogue.weapons["attacks"][unit.value].tolist()
        shares[unit] = share * (max(walking, _LEAST_KEPT) if ground and not air else 1)
    # Vikings beat every flyer but the light fighters, and they reach a colossus.
    light = catalogue.stats["attributes"][army["type"]] & LIGHT > 0
    nimble = light & (catalogue.weapons["attacks"][army["type"], AIR] > 0)
    prey = (army["flying"] & ~nimble) | (army["kind"] == U.COLOSSUS.value)
    if aloft := round(float(values[prey].sum() / max(values.sum(), 1)) * 4) / 4:
        shares[U.VIKINGFIGHTER] = shares.get(U.VIKINGFIGHTER, 0.0) + _VIKINGS_AT_MOST * aloft
    return {unit: share / sum(shares.values()) for unit, share in shares.items()}
