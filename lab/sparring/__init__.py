"""Opponents: ordinary burnysc2 bots that respect fog, each driven by a short build file."""

import random

from sc2.data import AIBuild, Difficulty, Race
from sc2.player import Bot

from lab.sparring.build import Build, load, names
from lab.sparring.difficulty import skill_at
from lab.sparring.player import SparringBot

__all__ = ["Build", "SparringBot", "choose", "create", "load", "names"]

_RACES = (Race.Terran, Race.Zerg, Race.Protoss)
_STYLES = (AIBuild.Rush, AIBuild.Timing, AIBuild.Power, AIBuild.Macro, AIBuild.Air)


def choose(race: Race, build: AIBuild, seed: int) -> str:
    """The build that stands in for the built-in AI. The seed settles what is left to chance."""
    rng = random.Random(f"opponent {seed}")
    race = rng.choice(_RACES) if race == Race.Random else race
    build = rng.choice(_STYLES) if build == AIBuild.RandomBuild else build
    return f"{race.name}-{build.name}".lower()


def create(name: str, difficulty: Difficulty = Difficulty.VeryHard, seed: int = 0) -> Bot:
    """`name` is one of `names()`, or the path of a build file."""
    build = load(name)
    return Bot(build.race, SparringBot(build, skill_at(difficulty, build), seed), build.name)
