"""Fighting: whom to shoot, where to stand, and who would win."""

from bot.combat.config import CombatConfig
from bot.combat.manager import CombatManager
from bot.combat.outcome import Outcome, estimate
from bot.combat.perks import presumed_upgrades

__all__ = ["CombatConfig", "CombatManager", "Outcome", "estimate", "presumed_upgrades"]
