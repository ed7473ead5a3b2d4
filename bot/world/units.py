"""Units as rows of a record array."""

from collections.abc import Iterable, Mapping
from typing import Annotated, TypeAlias

import numpy as np
from sc2.ids.unit_typeid import UnitTypeId

from bot.kernels import Array, Bools, Floats, record
from bot.rules.catalogue import Catalogue

Point: TypeAlias = tuple[float, float]

ABILITY_LIMIT = 1 << 13  # `order` is always under this, so it can index a table

# Bits of `buffs`.
STIMMED, CARRYING, BOOSTED, SLOWED, HELD = 1, 2, 4, 8, 16

UNIT = record(
    tag=np.int64,
    type=np.int32,  # always a valid index of the catalogue's tables
    x=np.float64,
    y=np.float64,
    radius=np.float64,
    health=np.float64,  # a snapshot or an undetected unit is given its type's full health
    health_max=np.float64,
    shield=np.float64,
    energy=np.float64,
    build_progress=np.float64,
    attack_level=np.int32,
    armor_level=np.int32,
    shield_level=np.int32,
    flying=np.bool_,
    burrowed=np.bool_,
    hallucination=np.bool_,
    display=np.int32,  # the API's display type; use the flags below
    cloak=np.int32,
    buffs=np.int32,
    # Our own units only.
    cooldown=np.float64,  # loops
    add_on_tag=np.int64,
    cargo=np.int32,
    order_count=np.int32,
    order=np.int32,  # the specific ability, 0 when idle
    order_tag=np.int64,
    order_x=np.float64,
    order_y=np.float64,
    order_progress=np.float64,
    next_order=np.int32,  # queued, or running in a reactor's second slot
    next_progress=np.float64,
    contents=np.int32,  # gas left under a refinery
    harvesters=np.int32,
    # Derived.
    kind=np.int32,  # one id for all modes of a unit
    role=np.int32,
    structure=np.bool_,
    targetable=np.bool_,  # in sight, detected, and not a decoy
    undetected=np.bool_,
    located=np.bool_,  # in memory: whether it may still be where it was last seen
    seen=np.int64,  # the loop
    vx=np.float64,  # cells a loop, since the step before
    vy=np.float64,
)
Units = Annotated[np.ndarray, Array(UNIT)]


def select(units: Units, mask: Bools) -> Units:
    """`units[mask]`, but much faster: NumPy copies a masked record array field by field."""
    return units.compress(mask)


def joined(*parts: Units) -> Units:
    """As `np.concatenate`, without its field-by-field copy."""
    return np.frombuffer(bytearray().join(part.tobytes() for part in parts), UNIT)


def of_kind(units: np.ndarray, kinds: Iterable[UnitTypeId]) -> Bools:
    column = units["kind"]
    mask = np.zeros(len(units), bool)
    for kind in kinds:
        mask |= column == kind.value
    return mask


def distances(units: np.ndarray, point: Point) -> Floats:
    return np.hypot(units["x"] - point[0], units["y"] - point[1])


def gaps(these: np.ndarray, those: np.ndarray) -> np.ndarray:
    """Centre distances, one row for each of `these`."""
    return np.hypot(these["x"][:, None] - those["x"], these["y"][:, None] - those["y"])


def near_any(these: np.ndarray, those: np.ndarray, reach: float | np.ndarray) -> Bools:
    """Which of `these` are within reach of at least one of `those`."""
    return np.asarray((gaps(these, those) < reach).any(axis=1))


def centre(units: np.ndarray) -> Point:
    return float(units["x"].mean()), float(units["y"].mean())


def position(units: np.ndarray, row: int | np.integer) -> Point:
    return float(units["x"][row]), float(units["y"][row])


def towards(start: Point, end: Point, length: float) -> Point:
    dx, dy = end[0] - start[0], end[1] - start[1]
    share = length / (float(np.hypot(dx, dy)) or 1.0)
    return start[0] + dx * share, start[1] + dy * share


def imagined(catalogue: Catalogue, counts: Mapping[UnitTypeId, int], at: Point = (0, 0)) -> Units:
    """Fresh units that are in no game, for estimates."""
    types = np.repeat([unit.value for unit in counts], list(counts.values())).astype(int)
    stats = catalogue.stats.take(types)
    units = np.zeros(len(types), UNIT)
    for field in ("radius", "health", "flying", "kind", "role", "structure"):
        units[field] = stats[field]
    units["tag"], units["type"] = np.arange(1, len(types) + 1), types
    units["x"], units["y"] = at
    units["health_max"], units["shield"] = stats["health"], stats["shields"]
    units["energy"] = [catalogue.units[each].start_energy for each in types.tolist()]
    units["build_progress"] = units["targetable"] = units["located"] = 1
    return units
