"""Play one with `--opponent lab/rivals/players.py:ScriptedMacro`."""

from typing import Any

from bot.combat import CombatManager
from bot.macro.plan import Plans
from bot.player import Holdfast
from bot.world import World
from lab.fights.controllers import SCRIPTS, Script
from lab.rivals.script import ScriptedBuild
from lab.tanks.baselines import SiegeOnSight


class ScriptedMacro(Holdfast):
    def make_planner(self, world: World) -> Plans:
        return ScriptedBuild()


class ScriptedTargets(Holdfast):
    """NOK-AV chooses the targets, and all other micro stays."""

    def make_combat(self, world: World) -> CombatManager:
        return Script(SCRIPTS.index("nok-av"), self.config.combat)


class ScriptedTanks(Holdfast):
    def make_tanks(self, world: World) -> Any:
        return SiegeOnSight()
