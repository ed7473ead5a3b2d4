"""Everything that a unit can be told to do. Importing a module registers its abilities."""

from lab.sandbox.abilities import basic, cancel, cargo, construction, modes, production, terran

__all__ = ["basic", "cancel", "cargo", "construction", "modes", "production", "terran"]
