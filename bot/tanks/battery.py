"""The tanks of one squad together: what they go for, who covers whom, and where the rest waits."""

import math
from dataclasses import replace

from bot.army.squad import Squad, Stance
from bot.commitment import Commitment, Resolve
from bot.orders import Order
from bot.rules.stats import GROUND
from bot.tanks.config import TankConfig
from bot.tanks.ground import Ground
from bot.tanks.lookout import Lookout
from bot.tanks.posts import Posts
from bot.tanks.spots import has_spotter
from bot.tanks.survey import SIEGED, Surroundings
from bot.tanks.tank import Tank
from bot.tanks.vision import Scanner, Vision
from bot.world import Point, World
from bot.world.units import position, towards

_REVIEW_EVERY = 8  # loops
_RAID = Resolve(enter=1.0, leave=0.0, enter_delay=45, leave_delay=112)
_WARY_FOR = 45  # loops after the enemy's army has gone
_ALARMED_FOR = 112  # loops after the lookout is lost
_ESCORT_SHARE = 0.15  # of a squad's hit points: with less in tanks at work, it does not wait
_BEHIND_THE_TANKS = 1.0  # cells: where it waits while they shell static defence
_BEFORE_THE_TANKS = 2.5  # cells: where a march halts while its lookout gets ahead


class Battery:
    def __init__(self, config: TankConfig, ground: Ground, scanner: Scanner) -> None:
        self._config = config
        self._posts, self._lookout = Posts(config, ground), Lookout(config)
        self._vision, self._scanner = Vision(config, scanner), scanner
        self._alarmed_until = 0
        self._wary = self._raided = Commitment()
        self._review_due = 0

    def review(self, world: World, squad: Squad, tanks: list[Tank]) -> None:
        """Give posts to tanks that need one, and take away those whose goal has ended."""
        if world.loop < self._review_due:
            return
        self._review_due = world.loop + _REVIEW_EVERY
        self._weigh_enemy(world.loop, tanks)
        for tank in tanks:
            self._posts.check_progress(world, tank)
        target = self._target(world, squad, tanks) if self._config.two_purposes else None
        if target is not None:
            self._posts.push(world, tanks, target, self._wary.on and squad.stance is Stance.ATTACK)
        elif squad.stance is Stance.GUARD and self._config.follow_orders:
            self._posts.guard(world, squad, tanks)
        else:
            for tank in tanks:
                tank.post = None

    def covering(self, world: World, squad: Squad, tanks: list[Tank]) -> set[int]:
        """The tags that must stay sieged for now, until it is known what lies ahead, or so that
        half are set while the others move."""
        looking = self._lookout.getting_ahead and any(tank.mind.fought for tank in tanks)
        if squad.stance is Stance.ATTACK and (looking or world.loop < self._alarmed_until):
            return {tank.tag for tank in tanks}
        duelling = [tank for tank in tanks if _faces_long_guns(world, tank.around)]
        guns = [tank.around.fort for tank in duelling if squad.stance is Stance.ATTACK]
        if guns and has_spotter(world, world.known.take(guns)).any():
            return set()  # no duel can be won, so their line is stormed with everything
        near = [tank for tank in tanks if tank.around.foe >= 0 or tank in duelling]
        threatened = self._wary.on or duelling or any(tank.opposed for tank in near)
        needed = _rearguard_needed(near) if squad.stance is Stance.RETREAT else threatened
        if not needed or all(t.last_useful < world.loop - self._config.patience for t in near):
            return set()
        # Those furthest from where the squad is going move first.
        ready = [tank for tank in near if tank.is_set]
        ready.sort(key=lambda tank: math.dist(tank.at, squad.destination))
        return {tank.tag for tank in ready[: len(near) // 2]}

    def eyes(self, world: World, squad: Squad, tanks: list[Tank]) -> list[Order]:
        """Orders for a spotter, a scan or a lookout."""
        orders = self._vision.orders(world, squad, tanks)
        lookout = self._lookout.order(world, squad, tanks)
        if lost_at := self._lookout.lost_at:
            self._alarmed_until = world.loop + _ALARMED_FOR
            orders += self._scanner.scan(world, tanks[0].at, lost_at)
        return orders or ([lookout] if lookout else [])

    def escort(self, world: World, squad: Squad, tanks: list[Tank]) -> Squad | None:
        """The squad as the rest of it should act, if it has to wait by its tanks."""
        if squad.stance is not Stance.ATTACK:
            return None
        if self._lookout.getting_ahead or (world.loop < self._alarmed_until and not self._wary.on):
            front = min(tanks, key=lambda tank: math.dist(tank.at, squad.facing))
            line = towards(front.at, squad.destination, _BEFORE_THE_TANKS)
            return _waiting(world, squad, line, squad.facing)
        working = [t for t in tanks if (t.post or t.sieged) and (t.around.fort >= 0 or t.opposed)]
        weight = len(working) * world.catalogue.stats[SIEGED].health
        if not working or weight < _ESCORT_SHARE * world.own["health"][squad.rows].sum():
            return None
        front = min(working, key=lambda tank: min(tank.around.foe_gap, tank.around.fort_gap))
        around = front.around
        enemy = position(
            world.known, around.foe if around.foe_gap < around.fort_gap else around.fort
        )
        line = towards(front.place, enemy, -self._setback(world, around))
        return _waiting(world, squad, line, enemy)

    def _setback(self, world: World, around: Surroundings) -> float:
        """How far behind the foremost tank the rest of the squad waits."""
        if _faces_long_guns(world, around):
            return self._config.shelter
        return (
            _BEHIND_THE_TANKS if around.fort_gap < around.foe_gap else self._config.escort_setback
        )

    def _weigh_enemy(self, loop: int, tanks: list[Tank]) -> None:
        odds = raid = 0.0
        for tank in tanks:
            around = tank.around
            if tank.opposed:
                odds = max(odds, around.near_life / max(around.army_life, 1.0))
            raid = max(raid, around.raid_life / max(around.volley, 1.0))
        enter = self._config.wary_odds
        self._wary = self._wary.after(odds, loop, Resolve(enter, enter / 2, leave_delay=_WARY_FOR))
        self._raided = self._raided.after(raid, loop, _RAID)

    def _target(self, world: World, squad: Squad, tanks: list[Tank]) -> int | None:
        """The row in `world.known` of what the tanks should bring under their guns."""
        arounds, options = [tank.around for tank in tanks], []
        if squad.stance is Stance.ATTACK:
            options = [(around.fort_gap, around.fort) for around in arounds]
            if self._wary.on:
                options += [(around.foe_gap, around.foe) for around in arounds]
        elif squad.stance is Stance.GUARD and self._raided.on:
            options = [(around.raider_gap, around.raider) for around in arounds]
        for row in dict.fromkeys(row for _, row in sorted(options) if row >= 0):
            if self._posts.shuns(world, position(world.known, row)):
                continue
            if _is_outranged(world, row):
                return row
            # Guns of our own range are duelled only blind: one that sees fires first.
            if has_spotter(world, world.known[row : row + 1])[0]:
                return None
            if self._vision.can_see_far(world, squad):
                return row
        return None


def _rearguard_needed(near: list[Tank]) -> bool:
    """Until every tank that has got up is behind those that have not."""
    if not any(tank.opposed for tank in near):
        return False
    rear = max((tank.around.foe_gap for tank in near if tank.is_set), default=0.0)
    moving = [tank for tank in near if not tank.is_set]
    return not moving or any(tank.around.foe_gap < rear or tank.morph for tank in moving)


def _is_outranged(world: World, row: int) -> bool:
    ranges = world.catalogue.weapons["range"][:, GROUND]
    return bool(ranges[world.known["type"][row]] < ranges[SIEGED])


def _faces_long_guns(world: World, around: Surroundings) -> bool:
    return around.fort >= 0 and not _is_outranged(world, around.fort)


def _waiting(world: World, squad: Squad, line: Point, facing: Point) -> Squad:
    at = world.paths.nearest_open(line)
    return replace(squad, stance=Stance.GUARD, destination=at, facing=facing)
