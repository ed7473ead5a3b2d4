"""The layout of a game in memory. Times are in loops, and grids are indexed by y * SIDE + x."""

from enum import IntEnum
from typing import Annotated, Any

import numpy as np

from bot.kernels import Array
from bot.rules import stats

SIDE = 256
CELLS = SIDE * SIDE
MAX_UNITS = 4096
MAX_ORDERS = 32
MAX_MISSILES = 4096
MAX_EVENTS = 8 * MAX_UNITS
MAX_KINDS = 1024
MAX_BUFFS = 48
FIELDS = 48
BODY_BUCKET = 2
TARGET_BUCKET = 8
NOBODY = -1
NEUTRAL = 0
FOREVER = 1 << 40

# The bits of a cell in `solid`.
TERRAIN, CLIFF, FOOTPRINT = 1, 2, 4


class Mover(IntEnum):
    SMALL = 0
    LARGE = 1
    JUMPER = 2


class Verb(IntEnum):
    """What an order makes a unit do. Python finishes the last three."""

    MOVE = 0
    ATTACK = 1
    ATTACK_MOVE = 2
    PATROL = 3
    HOLD = 4
    GATHER = 5
    RETURN = 6
    REPAIR = 7
    HEAL = 8
    CONSTRUCT = 9
    APPROACH = 10  # get within reach, then use the ability
    PRODUCE = 11  # a place in a production queue
    BUSY = 12  # a morph or a channelled spell


class Stage(IntEnum):
    TRAVELLING = 0
    WAITING = 1
    HARVESTING = 2
    PACKING = 3


class Resource(IntEnum):
    NONE = 0
    MINERALS = 1
    GAS = 2


class Event(IntEnum):
    DIED = 0
    REACHED = 1
    CUT_OFF = 2
    FINISHED = 3
    BUILT = 4
    EXHAUSTED = 5
    STRUCK = 6


def struct(ints: str = "", floats: str = "", flags: str = "", **others: Any) -> np.dtype:
    """A C struct. Unlike `bot.kernels.record`, it keeps its alignment when nested."""
    groups = ((flags, np.bool_), (ints, np.int64), (floats, np.float64))
    fields = [(name, dtype) for names, dtype in groups for name in names.split()]
    return np.dtype([*fields, *others.items()], align=True)


WEAPON = struct(
    ints="buff",
    floats="missile_speed shield_bonus splash_shield_bonus structure_bonus",
    flags="pierces spawns launches",
    **{name: stats.WEAPON[name] for name in stats.WEAPON.names or ()},
)

# A unit type as one player has it, with that player's upgrades.
KIND = struct(
    ints="""type_id attributes mover resource load gas_buff cargo_size cargo_space
        attack_level armor_level shield_level""",
    floats="""radius girth half_width half_height speed creep_pace acceleration turn_rate
        sight detection radar health shields energy armor shield_armor priority reach
        regeneration regeneration_delay energy_rate supply provides minerals gas build_loops
        harvest_loops heal_rate heal_range heal_cost""",
    flags="""flying tall overlooks structure collides remembered burrowed cloaked invulnerable
        worker harvester mule repairs hall refinery tower burns bunker escort larva warp_gate
        army decoy vital armed lists_weapon turret fires_moving spares_structures zoned
        needs_beam charges barrier heals_shields reports_power needs_power walkable
        hides_cooldown trains""",
    weapons=(WEAPON, 2),
)

BUFF = struct(
    ints="buff_id loops",
    floats="pace haste work armor ranged_armor life energy armored_bonus",
    flags="stuns silences disarms blinds cloaks reveals shelters lifts beams shrouds",
)

ORDER = struct(
    ints="verb action ability target tag item",
    floats="x y from_x from_y reach progress duration minerals gas supply",
    flags="has_point started placeholder",
)

EYE = struct(ints="owner cell height", floats="sight detection")
MEMORY = struct(ints="kind", floats="x y progress", flags="known witnessed")
RALLY = struct(ints="target tag", floats="x y", flags="placed")

UNIT = struct(
    flags="""alive walking planted ghosting jostled hemmed crowded_out direct at_dead_end
        turned_by_walking winding engaged self_building unpowered hallucination holds_fire autocasts
        stunned silenced disarmed blinded cloaked revealed sheltered lifted beaming rich_load
        shrouded on_target was_idle""",
    ints="""kind owner slot inside next_target order_count target target_tag buffs
        tag buffs_change hurt_loop fired_loop provoker scan_loop ready_loop tended_loop
        replan_loop planned_version walked stalled lingered side_until side_locked
        stage carrying load patch miner mule_miner waiter contents link parent add_on
        cargo harvesters ideal_harvesters born_loop expiry_loop""",
    floats="""x y radius progress health shields energy cooldown windup speed heading_x heading_y
        pace haste work extra_armor ranged_armor life_rate energy_rate armored_bonus barrier
        facing goal_x goal_y way_x way_y way_left planned_x planned_y mark_x mark_y
        rest_x rest_y side aim_x aim_y post_x post_y
        push_x push_y queue_x queue_y timer extra_supply""",
    eye=EYE,
    memory=(MEMORY, 3),
    rallies=(RALLY, 2),
    buff_ends=(np.int64, MAX_BUFFS),
    orders=(ORDER, MAX_ORDERS),
)

# What a search for neighbours reads of a unit, kept together so that a crowd stays in the cache.
BODY = struct(ints="next", floats="x y radius")
MISSILE = struct(ints="kind plane owner source target tag", floats="x y")
EVENT = struct(ints="what slot other")
FIELD = struct(ints="mover version goal used", cost=(np.uint16, CELLS))

PLAYER = struct(
    flags="all_seeing god shows_cloaked shows_shadows shows_placeholders",
    ints="""memory_version active_loop idle_workers army warp_gates larvae vital
        idle_worker_loops idle_production_loops""",
    floats="""minerals gas income collected_minerals collected_gas repair_minerals repair_gas
        supply_used supply_cap supply_army supply_workers
        life_dealt shields_dealt life_taken shields_taken life_healed shields_healed""",
    ready=(np.int16, stats.TYPE_LIMIT),
    watchers=(np.int16, CELLS),
    detectors=(np.int16, CELLS),
    explored=(np.uint8, CELLS),
    seen_creep=(np.uint8, CELLS),
)

GAME = struct(
    flags="""roster_changed lists_covered_geysers tags_unfinished_add_ons flashes_are_visible
        shows_refinery_wait""",
    ints="""loop slot_count actor_count filed_count missile_count event_count
        walls_version searches""",
    floats="left bottom right top widest_body",
    rng=(np.int64, 1),
    players=(PLAYER, 3),
    kinds=(KIND, MAX_KINDS),
    buffs=(BUFF, MAX_BUFFS),
    units=(UNIT, MAX_UNITS),
    bodies=(BODY, MAX_UNITS),
    actors=(np.int64, MAX_UNITS),
    missiles=(MISSILE, MAX_MISSILES),
    events=(EVENT, MAX_EVENTS),
    height=(np.uint8, CELLS),
    creep=(np.uint8, CELLS),
    solid=(np.uint8, CELLS),
    near_wall=(np.uint8, CELLS),
    exits=(np.uint8, (len(Mover), CELLS)),
    regions=(np.int32, (len(Mover), CELLS)),
    # The last field is kept for queries, which must leave the game as it was.
    fields=(FIELD, FIELDS + 1),
    frontier=(np.int64, CELLS),
    found=(np.int64, MAX_UNITS + 1),
    filed_bodies=(np.int64, MAX_UNITS),
    filed_targets=(np.int64, MAX_UNITS),
    body_buckets=(np.int64, 2 * (SIDE // BODY_BUCKET) ** 2),
    target_buckets=(np.int64, 3 * (SIDE // TARGET_BUCKET) ** 2),
)

Games = Annotated[np.ndarray, Array(GAME)]
Bytes = Annotated[np.ndarray, Array(np.uint8)]
