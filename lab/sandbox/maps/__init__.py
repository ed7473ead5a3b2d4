"""Maps for the sandbox: our own layouts, and captures of real maps."""

from lab.sandbox.maps.library import DEFAULT, available, find, load
from lab.sandbox.maps.model import GameMap, Kind, Neutral

__all__ = ["DEFAULT", "GameMap", "Kind", "Neutral", "available", "find", "load"]
