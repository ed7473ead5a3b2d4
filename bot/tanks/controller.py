"""Turns each tank's decision into orders."""

from collections.abc import Sequence

import numpy as np
from sc2.ids.ability_id import AbilityId

from bot.army.squad import Squad
from bot.commitment import Commitment, Resolve
from bot.journal import Journal
from bot.kernels import MODE
from bot.orders import Order
from bot.rules.catalogue import Catalogue
from bot.tanks.battery import Battery
from bot.tanks.config import TankConfig
from bot.tanks.decision import Mind, Situation, decide
from bot.tanks.ground import Ground, hazard
from bot.tanks.morph import RANDOM_DELAY, SIEGE_LOOPS, UNSIEGE_LOOPS, Morph
from bot.tanks.survey import MOBILE, SIEGED, survey
from bot.tanks.tank import Tank
from bot.tanks.vision import Scanner
from bot.world import World

_EMBROILED = Resolve(enter=1, leave=0, leave_delay=68)
_THINK_EVERY = 16 if MODE == "plain" else 4  # loops: little beside a morph of 65


class TankController:
    """Decides modes and positions. Targets, and the march, are left to the combat manager."""

    def __init__(self, catalogue: Catalogue, config: TankConfig, journal: Journal) -> None:
        self.busy: set[int] = set()  # tags that nothing else should order in this step
        self._config, self._journal = config, journal
        self._hull = float(catalogue.stats[SIEGED].radius)
        self._tanks: dict[int, Tank] = {}
        self._batteries: dict[str, Battery] = {}
        self._escorts: dict[str, Squad] = {}
        self._scanner = Scanner(journal)
        self._ground: Ground | None = None
        self._due = 0

    def step(self, world: World, squads: Sequence[Squad]) -> list[Order]:
        if world.loop < self._due:
            return []
        self._due = world.loop + _THINK_EVERY
        self.busy, self._escorts = set(), {}
        rows = np.flatnonzero(world.own["kind"] == MOBILE).tolist()
        if not rows:
            self._tanks = {}
            return []
        ground = self._ground = self._ground or Ground(world)
        ground.refresh(world)
        orders = self._observe(world, rows)
        tank_in = dict(zip(rows, self._tanks.values(), strict=True))
        before, self._batteries = self._batteries, {}
        for squad in squads:
            if tanks := [tank_in[row] for row in squad.rows.tolist() if row in tank_in]:
                battery = before.get(squad.name) or Battery(self._config, ground, self._scanner)
                self._batteries[squad.name] = battery
                orders += self._command(world, squad, tanks, ground)
        self.busy = {tank.tag for tank in self._tanks.values() if tank.morph}
        self.busy.update(order.tag for order in orders)
        return orders

    def escorts(self, squads: Sequence[Squad]) -> list[Squad]:
        """The squads as the combat manager should see them: one may have to wait for its tanks."""
        return [
            Squad(squad.name, squad.rows, held.stance, held.destination, held.facing)
            if (held := self._escorts.get(squad.name))
            else squad
            for squad in squads
        ]

    def _observe(self, world: World, rows: list[int]) -> list[Order]:
        """Bring each tank up to date, and repeat any morph whose order went astray."""
        loop, units, before = world.loop, world.own.take(rows), self._tanks
        arounds = survey(world, rows, SIEGE_LOOPS + RANDOM_DELAY + self._config.warning)
        columns = [units[name].tolist() for name in ("tag", "x", "y", "type", "order", "cooldown")]
        self._tanks, orders = {}, []
        for around, tag, x, y, type_id, order, cooldown in zip(arounds, *columns, strict=True):
            shown_sieged = type_id == SIEGED
            tank = before.get(tag) or Tank(tag, (x, y), around, Mind(), last_useful=loop)
            self._tanks[tag], tank.at, tank.around = tank, (x, y), around
            tank.embroiled = tank.embroiled.after(around.pressed and tank.opposed, loop, _EMBROILED)
            if cooldown > 0 or tank.morph:
                tank.last_useful = loop
            if tank.morph and tank.morph.is_over(loop, shown_sieged, order):
                tank.morph = None
            if tank.morph is None and tank.sieged != shown_sieged:
                tank.mind, tank.post = Mind(Commitment(shown_sieged)), None
            elif tank.morph and tank.morph.seems_lost(loop, shown_sieged, order):
                orders.append(Order(tag, tank.morph.ability))
        return orders

    def _command(
        self, world: World, squad: Squad, tanks: list[Tank], ground: Ground
    ) -> list[Order]:
        battery = self._batteries[squad.name]
        battery.review(world, squad, tanks)
        covering = battery.covering(world, squad, tanks)
        orders = []
        for tank in tanks:
            if tank.morph:
                continue
            situation = Situation(
                world.loop,
                squad.stance,
                tank.around.fight,
                tank.post.goal if tank.post and (tank.sieged or tank.at_post) else None,
                tank.around.shelling,
                ground.barred(tank.at),
                self._eviction(world, tank, ground),
                tank.tag in covering,
                tank.embroiled.on,
            )
            if order := self._act(world.loop, tank, decide(tank.mind, situation, self._config)):
                orders.append(order)
        orders += battery.eyes(world, squad, tanks)
        if escort := battery.escort(world, squad, tanks):
            self._escorts[squad.name] = escort
        return orders

    def _act(self, loop: int, tank: Tank, mind: Mind) -> Order | None:
        was_sieged, tank.mind = tank.sieged, mind
        if tank.sieged != was_sieged:
            tank.morph = Morph(tank.sieged, loop)
            if was_sieged:
                tank.post = None
            choice, (x, y) = "siege" if tank.sieged else "unsiege", tank.at
            self._journal.note(loop, "tank", tank.tag, choice, mind.reason, x=x, y=y)
            return Order(tank.tag, tank.morph.ability)
        if tank.post and not tank.sieged and not tank.around.pressed:
            return Order(tank.tag, AbilityId.MOVE_MOVE, tank.post.at)
        return None

    def _eviction(self, world: World, tank: Tank, ground: Ground) -> str:
        """Why a tank cannot be sieged where it is, if there is a reason."""
        around = tank.around
        if world.effects and (effect := hazard(world, tank.at, self._hull)):
            return effect
        if around.targets:
            return ""
        if around.stalked:
            return "attacked by something undetected"
        # It would be no help to get up for what the escort kills before the morph is over.
        if around.inside_life > around.escort_rate * UNSIEGE_LOOPS:
            return "an enemy is inside the minimum range"
        if around.foe < 0 and ground.on_site(tank.at):
            return "in the way of a building"
        return ""
