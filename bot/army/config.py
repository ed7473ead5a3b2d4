"""Tunables of the army. Margins are the battle estimate's, from -1 (a rout) to 1."""

from dataclasses import dataclass


@dataclass(frozen=True)
class ArmyConfig:
    attack: bool = True  # false holds the army at home
    scout: bool = True
    attack_margin: float = 0.25  # against the enemy's whole army, seen or guessed
    retreat_margin: float = -0.15  # against what the army can see
    maxed_supply: int = 190  # from here waiting gains nothing
    retreat_delay: int = 12  # loops
    least_attack: int = 230
    least_regroup: int = 560
    defence_surplus: float = 1.8  # value sent for each value of intruders
    wave_value: float = 600.0  # reinforcements set out together once they are worth this
