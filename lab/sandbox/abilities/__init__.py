"""Everything that a unit can be told to do. Importing a module registers its abilities."""

from lab.sandbox.abilities import (
    basic,
    brood,
    cancel,
    cargo,
    ghost,
    modes,
    nexus,
    orbital,
    protoss,
    terran,
    warp,
    zerg,
)

__all__ = [
    "basic",
    "brood",
    "cancel",
    "cargo",
    "ghost",
    "modes",
    "nexus",
    "orbital",
    "protoss",
    "terran",
    "warp",
    "zerg",
]
