"""The sandbox's unit, upgrade and ability data against real captures of its patch."""

from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

from lab.bench import Figure, real_data
from lab.sandbox.abilities.base import BY_ACTION
from lab.sandbox.engine.kinds import NEUTRALS, catalogue_for
from lab.sandbox.maps import capture
from lab.sandbox.stage import Stage, open_field

# The captures of 5.0.14 were taken with a cheat that multiplies weapon damage.
CHEAT_DAMAGE = 10
TOLERANCE = 1e-3
_NOT_RULES = ("friendly_name", "hotkey", "allow_minimap", "is_instant_placement")


def _differences(ours: Any, real: Any, scale: float) -> Iterator[str]:
    for field in real.DESCRIPTOR.fields:
        name, left, right = field.name, getattr(ours, field.name), getattr(real, field.name)
        if name in ("damage", "bonus"):
            right /= scale
        if field.message_type and len(left) == len(right):
            for pair in zip(sorted(left, key=str), sorted(right, key=str), strict=True):
                yield from _differences(*pair, scale)
        elif field.message_type:
            yield f"{len(left)} {name}, not {len(right)}"
        elif isinstance(left, float):
            if abs(left - right) > TOLERANCE:
                yield f"{name} {left:g}, not {right:g}"
        elif name not in _NOT_RULES and left != right:
            yield f"{name} {left}, not {right}"


def compare(path: Path) -> dict[str, tuple[int, list[str]]]:
    """For each table: how many entries the sandbox models, and those that differ."""
    real, rules = capture.read(path).data, catalogue_for(12)
    with closing(Stage(open_field(), lists_patched_weapons=False)) as stage:
        ours = stage.ask(data={}).data
    tables = {
        "units": ("unit_id", "name", {*rules.units, *NEUTRALS}),
        "upgrades": ("upgrade_id", "name", set(rules.upgrades)),
        "abilities": ("ability_id", "friendly_name", {a.id for a in BY_ACTION.values()}),
    }
    found = {}
    for table, (key, name, modelled) in tables.items():
        theirs = {getattr(entry, key): entry for entry in getattr(real, table)}
        lines = [
            f"{getattr(entry, name)}: {', '.join(differences)}"
            for entry in getattr(ours, table)
            if getattr(entry, key) in modelled
            and (
                differences := list(_differences(entry, theirs[getattr(entry, key)], CHEAT_DAMAGE))
            )
        ]
        found[table] = (len(modelled), lines)
    return found


def run(quick: bool) -> Iterator[Figure]:
    paths = sorted((real_data() / "maps_revealed").glob("*.xz"))[: 1 if quick else None]
    results = [compare(path) for path in paths]
    for table, (modelled, _) in results[0].items():
        lines = sorted({line for result in results for line in result[table][1]})
        yield Figure(
            f"{table} that differ", len(lines), f"of {modelled}", at_most=0, note="; ".join(lines)
        )
