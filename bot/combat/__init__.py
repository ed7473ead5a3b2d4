"""Fighting: whom to shoot, where to stand, and who would win."""

from bot.combat.outcome import Outcome, estimate
from bot.combat.perks import presumed_upgrades

__all__ = ["Outcome", "estimate", "presumed_upgrades"]
