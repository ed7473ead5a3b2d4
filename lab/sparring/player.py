"""The sparring bot itself, which only wires its parts together."""

import random

from sc2.bot_ai import BotAI
from sc2.unit import Unit

from lab.sparring import militia
from lab.sparring.army import Army
from lab.sparring.build import Build
from lab.sparring.construction import Construction
from lab.sparring.difficulty import Skill
from lab.sparring.intel import Intel
from lab.sparring.micro import CONTACT, Foes, Goal, Micro
from lab.sparring.mining import Mining
from lab.sparring.placement import Placement
from lab.sparring.production import Production
from lab.sparring.sites import Sites
from lab.sparring.spells import Moment, Spells
from lab.sparring.spending import Spending
from lab.sparring.turn import Turn
from lab.sparring.upkeep import Upkeep

STEP = 8  # loops between decisions, outside a fight
_QUIET_STEP = 24  # between orders to an army that sees no enemy unit


def command(turn: Turn, goals: list[tuple[Unit, Goal]], skill: Skill, spells: Spells) -> None:
    """Orders each unit towards its goal, and steps the game more finely while any is in a fight."""
    foes, fighting = Foes(turn), False
    micro = Micro(turn, foes, skill)
    for unit, goal in goals:
        gaps = foes.gaps(unit)
        moment = Moment(turn, foes, unit, goal, gaps)
        fighting = fighting or moment.sees(CONTACT / 2)
        if not (skill.casts and spells.cast(moment)):
            micro.steer(unit, goal, gaps)
    turn.bot.client.game_step = skill.fight_step if fighting else STEP


class SparringBot(BotAI):
    def __init__(self, build: Build, skill: Skill, seed: int = 0) -> None:
        self.plan, self.skill = build, skill
        self.distance_calculation_method = 0  # the default computes all pairs in every step
        self._rng = random.Random(seed)
        self._next_purchase = self._next_drill = 0

    async def on_start(self) -> None:
        plan, skill, rng = self.plan, self.skill, self._rng
        self.intel = intel = await Intel.survey(self)
        self._sites = sites = Sites(Placement(self), intel, plan.proxy)
        self._production = Production(Construction(sites), intel, rng)
        self._spending = Spending(plan, skill, intel, self._production, sites)
        self._army = Army(plan, skill, intel, rng)
        self._scout = militia.Scout(intel, skill.adapts and not plan.all_in, hurried=plan.all_in)
        self._patrol = militia.Patrol()
        self._upkeep = Upkeep(intel, rng)
        self._mining = Mining()
        self._spells = Spells()

    async def on_step(self, iteration: int) -> None:
        turn = Turn(self)
        self.intel.update(turn)
        conscripts = self._army.conscript(turn)
        if turn.loop >= self._next_purchase:
            self._next_purchase = turn.loop + STEP
            await self._run_economy(turn)
        else:
            self._upkeep.keep_queens(turn)
        if self.enemy_units or turn.loop >= self._next_drill:
            self._next_drill = turn.loop + _QUIET_STEP
            command(turn, self._army.goals(turn, conscripts), self.skill, self._spells)

    async def _run_economy(self, turn: Turn) -> None:
        militia.defend(turn, self.intel)
        self._scout.manage(turn)
        if self.skill.adapts and not self.plan.all_in:
            self._patrol.manage(turn, self.intel)
        await self._production.begin(turn)
        self._spending.spend(turn)
        self._sites.keep_cannon_builder(turn)
        self._upkeep.manage(turn)
        rushed = self.intel.rush_expected and not self.plan.all_in
        self._mining.manage(turn, self._mining.gas_workers(turn, rushed))
