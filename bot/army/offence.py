"""Whether the main army attacks, and where."""

import math

import numpy as np

from bot.army.config import ArmyConfig
from bot.army.groups import foes_near, worth
from bot.commitment import Commitment, Preference, Resolve
from bot.journal import Journal
from bot.rules.clock import loops
from bot.rules.facts import Role
from bot.strategy.forecast import forecast
from bot.strategy.intel import Reading
from bot.world import Point, Units, World
from bot.world.units import gaps, position, select

_CONTACT = 16.0
_GO, _STOP, _UNDECIDED = 1.0, -1.0, 0.0
_OVERWHELMING = 0.75  # a margin that needs no waiting for the strategy's supply mark
_LEAST_ARMY, _AN_SCV = 900.0, 50
_ODDS_WHEN_READY, _ODDS_BEFORE = 1.0, 1.5  # our value over theirs
_MAXED_DARING = 0.25  # of margin: losses at full supply are replaced at once
_SPENT = 0.35  # of the value that set out, an army left with this has no business away from home
_HALL_PULL, _DEFENCE_PUSH = 15.0, 0.02  # cells of walk; and cells for each value of defenders
_TARGET_MARGIN, _TARGET_DELAY = 20.0, loops(3)


class Offence:
    def __init__(self, attack_supply: int, config: ArmyConfig, journal: Journal) -> None:
        self._attack_supply, self._config, self._journal = attack_supply, config, journal
        self._resolve = Resolve(
            _GO, _STOP, 0, config.retreat_delay, config.least_attack, config.least_regroup
        )
        self._attacking = Commitment()
        self._target: Preference[Point] = Preference(_TARGET_MARGIN, _TARGET_DELAY)
        self._strangers = self._report_due = 0
        self._set_out_with = 0.0

    @property
    def attacking(self) -> bool:
        return self._attacking.on

    def decide(self, world: World, body: Units, reading: Reading, needed_at_home: bool) -> None:
        if self.attacking:
            need, reason = self._press_on(world, body, needed_at_home)
        else:
            need, reason = self._set_out(world, body, reading, needed_at_home)
        new_enemies = reading.strangers > self._strangers
        # The least stay is there to stop dithering, not to walk into an army just discovered.
        resolve = self._resolve
        if new_enemies and self.attacking:
            resolve = Resolve(_GO, _STOP, leave_delay=resolve.leave_delay)
        before, self._attacking = self.attacking, self._attacking.after(need, world.loop, resolve)
        if before != self.attacking:
            self._strangers, self._set_out_with = reading.strangers, float(worth(world, body).sum())
            choice = "attack" if self.attacking else "retreat"
            self._journal.note(
                world.loop, "stance", "main", choice, reason, new_enemies=new_enemies
            )

    def target(self, world: World, at: Point) -> Point | None:
        """The enemy building to march on, or a start not yet seen. None when we must search."""
        known = world.known
        buildings = select(known, known["structure"] & ~known["flying"] & ~known["undetected"])
        walks = world.paths.to(world.layout.start).distances(buildings["x"], buildings["y"])
        buildings = select(buildings, np.isfinite(walks) & ~buildings["burrowed"])
        if not len(buildings):
            return None if world.layout.enemy_found else world.layout.enemy_starts[0]
        defenders = select(known, known["located"])
        guarded = (gaps(buildings, defenders) < _CONTACT) @ worth(world, defenders)
        scores = _HALL_PULL * (buildings["role"] == Role.TOWN_HALL) - _DEFENCE_PUSH * guarded
        scores -= np.minimum(world.paths.to(at).distances(buildings["x"], buildings["y"]), 1000)
        options = {position(buildings, row): float(score) for row, score in enumerate(scores)}
        before, target = self._target.choice, self._target.choose(options, world.loop)
        if before is None or math.dist(before, target) > _TARGET_MARGIN:
            choice = f"({target[0]:.0f}, {target[1]:.0f})"
            self._journal.note(
                world.loop, "destination", "main", choice, "the nearest weak building"
            )
        return target

    def weigh(self, world: World, ours: Units, theirs: Units) -> float:
        """The estimate's margin for a fight where the units stand, noted for the review."""
        outcome = forecast(world, ours, theirs)
        if world.loop >= self._report_due:
            self._report_due = world.loop + loops(1)
            x, y = position(theirs, gaps(theirs, ours).min(axis=1).argmin())
            values = world.catalogue.stats["value"]
            self._journal.note(
                world.loop,
                "fight",
                "main",
                f"{outcome.margin:+.2f}",
                "the estimate's margin",
                x=x,
                y=y,
                ours=float(values[ours["type"]].sum()),
                theirs=float(values[theirs["type"]].sum()),
                ours_left=outcome.value_left[0],
                theirs_left=outcome.value_left[1],
            )
        return outcome.margin

    def _set_out(
        self, world: World, body: Units, reading: Reading, needed_at_home: bool
    ) -> tuple[float, str]:
        if needed_at_home or not self._config.attack:
            return _UNDECIDED, ""
        if world.supply_used >= self._config.maxed_supply:
            return _GO, "supply is full"
        if not len(world.halls) or (not world.supply_workers and world.minerals < _AN_SCV):
            return _GO, "no more will be built"
        # The defender has the short supply lines, which the estimate does not count.
        ready = world.supply_used >= self._attack_supply
        if not ready and world.besieged:
            return _UNDECIDED, ""
        odds = _ODDS_WHEN_READY if ready else _ODDS_BEFORE
        if worth(world, body).sum() < max(_LEAST_ARMY, odds * reading.army_value):
            return _UNDECIDED, ""
        margin = forecast(world, body, reading.army, positions=False, dug_in=True).margin
        if margin < (self._config.attack_margin if ready else _OVERWHELMING):
            return _UNDECIDED, ""
        return _GO, f"the estimate gives a margin of {margin:+.2f} over their whole army"

    def _press_on(self, world: World, body: Units, needed_at_home: bool) -> tuple[float, str]:
        if needed_at_home:
            return _STOP, "a base needs the army"
        foes = foes_near(world, body, _CONTACT)
        if not len(foes) or not len(world.halls):
            return _UNDECIDED, ""
        margin = self.weigh(world, body, foes)
        daring = _MAXED_DARING * (world.supply_used >= self._config.maxed_supply - 15)
        if margin + daring < self._config.retreat_margin:
            return _STOP, f"the estimate gives this fight a margin of {margin:+.2f}"
        if margin < _OVERWHELMING / 2 and worth(world, body).sum() < _SPENT * self._set_out_with:
            return _STOP, "too little of the army is left"
        return _UNDECIDED, ""
