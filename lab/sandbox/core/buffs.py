"""Timed effects on a unit. What each one does is in tables/buffs.csv."""

from enum import IntEnum

from bot.kernels import Record, helper
from lab.sandbox.core.state import FOREVER, MAX_BUFFS


class Buff(IntEnum):
    """The rows that kernels name. They come first in the table."""

    NONE = 0
    SLOW = 1
    CHARGING = 2
    TAKENDAMAGE = 3


@helper
def has_buff(unit: Record, buff: int) -> bool:
    return unit.buffs >> buff & 1 == 1


@helper
def sum_buffs(game: Record, unit: Record) -> None:
    """Drop what has run out, and add up the rest."""
    unit.pace = unit.haste = unit.work = 1.0
    unit.extra_armor = unit.ranged_armor = unit.armored_bonus = 0.0
    unit.life_rate = unit.energy_rate = 0.0
    unit.stunned = unit.silenced = unit.disarmed = unit.blinded = unit.beaming = False
    unit.cloaked = unit.revealed = unit.sheltered = unit.lifted = unit.shrouded = False
    unit.buffs_change = FOREVER
    for index in range(MAX_BUFFS):
        if not has_buff(unit, index):
            continue
        buff = game.buffs[index]
        if unit.buff_ends[index] <= game.loop or (buff.energy < 0.0 and unit.energy <= 0.0):
            unit.buffs &= ~(1 << index)
            continue
        unit.buffs_change = min(unit.buffs_change, unit.buff_ends[index])
        unit.pace *= buff.pace
        unit.haste *= buff.haste
        unit.work *= buff.work
        unit.extra_armor += buff.armor
        unit.ranged_armor += buff.ranged_armor
        unit.armored_bonus += buff.armored_bonus
        unit.life_rate += buff.life
        unit.energy_rate += buff.energy
        unit.stunned |= buff.stuns
        unit.silenced |= buff.silences
        unit.disarmed |= buff.disarms
        unit.blinded |= buff.blinds
        unit.beaming |= buff.beams
        unit.cloaked |= buff.cloaks
        unit.revealed |= buff.reveals
        unit.sheltered |= buff.shelters
        unit.shrouded |= buff.shrouds
        unit.lifted |= buff.lifts


@helper
def add_buff(game: Record, unit: Record, buff: int) -> None:
    loops = game.buffs[buff].loops
    unit.buffs |= 1 << buff
    unit.buff_ends[buff] = game.loop + loops if loops else FOREVER
    unit.buffs_change = game.loop
