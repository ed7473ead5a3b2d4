"""Stim, when it pays."""

from bot.combat.battle import Battle, Scene
from bot.combat.minds import RETREAT
from bot.combat.perks import OURS
from bot.combat.roster import NOBODY, foes
from bot.combat.senses import Senses
from bot.kernels import Record, helper
from bot.world.units import STIMMED

_STIM_PAUSE = 24  # loops for the buff to show
_STIM_AHEAD = 1.0  # cells out of range
_STIM_VOLLEYS = 1.5  # a fight shorter than this does not repay the health
_VOLLEY = 14.0  # loops


@helper
def will_last(battle: Battle) -> bool:
    """Whether the armed enemies will take several of our volleys."""
    roster, life, volley = battle.roster, 0.0, 0.0
    for index in foes(roster, OURS):
        foe = roster.fighters[index]
        if not foe.hidden and roster.profiles[foe.profile].range >= 0.0:
            life += foe.start
    for index in range(roster.size[0].ours):
        volley += roster.profiles[roster.fighters[index].profile].threat * _VOLLEY
    return life > _STIM_VOLLEYS * volley


@helper
def consider_stim(battle: Battle, scene: Scene, fighter: Record, senses: Senses) -> None:
    mind, unit = scene.minds[fighter.row], scene.own[fighter.row]
    cost = scene.rules.perks[OURS, unit.type].stim_cost
    if cost == 0.0 or unit.buffs & STIMMED or scene.loop - mind.stimmed_at < _STIM_PAUSE:
        return
    if mind.stance == RETREAT:
        needed = senses.clearance < 0.0
    elif senses.prey == NOBODY:
        needed = False
    else:
        armed = battle.roster.profiles[battle.roster.fighters[senses.prey].profile].range >= 0.0
        needed = armed and (senses.gap <= _STIM_AHEAD or senses.clearance < 0.0)
    if needed and unit.health >= cost * battle.tuning[0].stim_floor:
        mind.stim, mind.stimmed_at = True, scene.loop
