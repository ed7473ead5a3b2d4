"""Who plays a side of a bout: our combat manager, or a targeting script.

A script is the combat manager with its micro off and its choice of targets replaced. So it moves,
stims and respects wind-ups exactly as the manager does without micro.
"""

from bot.army.squad import Squad, Stance
from bot.combat import CombatConfig, CombatManager
from bot.combat.battle import Battle, Scene
from bot.combat.blows import damage_to, wound
from bot.combat.micro import manoeuvre
from bot.combat.minds import ADVANCE, KEEP, MOVING, SHOOT
from bot.combat.reruns import NO_PLAN
from bot.combat.roster import DEAD, NEVER, NOBODY
from bot.combat.targeting import NO_TAGS, review
from bot.journal import Journal
from bot.kernels import kernel
from bot.orders import Order
from bot.rules.catalogue import standard
from bot.world import World
from lab.fights.bouts import Controller, View

SCRIPTS = ("attack-move", "weakest", "nok-av")
PLAIN_MOVEMENT = CombatConfig(micro=False)
_ATTACK_MOVE, _WEAKEST, _NOK_AV = range(len(SCRIPTS))


def managed(config: CombatConfig | None = None, seed: int = 0) -> Controller:
    return _attacking(CombatManager(standard(), config or CombatConfig(), seed, Journal()))


def scripted(name: str) -> Controller:
    return _attacking(Script(SCRIPTS.index(name)))


def _attacking(manager: CombatManager) -> Controller:
    def control(view: View) -> list[Order]:
        squad = Squad("army", view.rows, Stance.ATTACK, view.enemy_at, view.enemy_at)
        return manager.step(view.world, [squad])

    return control


class Script(CombatManager):
    def __init__(self, script: int, config: CombatConfig = PLAIN_MOVEMENT) -> None:
        super().__init__(standard(), config, 0, Journal())
        self._script = script

    def direct(self, world: World, scene: Scene, fight: int, share: float) -> None:
        battle = self.targeting.battle
        review(battle, scene, fight, NO_PLAN, NO_TAGS)
        manoeuvre(battle, scene, world.paths.open)
        _aim(battle, scene, self._script)


@kernel
def _aim(battle: Battle, scene: Scene, script: int) -> None:
    """Attack-move leaves the choice to the game. Weakest takes the least life in range. NOK-AV
    takes the most damage for each point of life, skipping those already given lethal damage."""
    roster = battle.roster
    for index in range(roster.size[0].total):
        roster.fighters[index].life = roster.fighters[index].start
    for index in range(roster.size[0].ours):
        shooter = roster.fighters[index]
        mind, best, most = scene.minds[shooter.row], NOBODY, -NEVER
        if mind.action != SHOOT:
            continue
        for place in range(0 if script == _ATTACK_MOVE else shooter.options):
            target = roster.fighters[battle.options[index, place]]
            merit = -target.start
            if script == _NOK_AV:
                merit = (roster.profiles[target.profile].threat + DEAD) / target.life
            if merit > most and (script == _WEAKEST or target.life > DEAD):
                best, most = battle.options[index, place], merit
        if best == NOBODY and scene.own[shooter.row].order == MOVING:
            ahead = roster.fighters[battle.options[index, 0]]
            mind.action, mind.x, mind.y = ADVANCE, ahead.x, ahead.y
        elif best == NOBODY:
            mind.action = KEEP
        else:
            target = roster.fighters[best]
            wound(target, damage_to(roster.blows[shooter.profile, target.profile], target), 0.0)
            mind.target = target.tag
