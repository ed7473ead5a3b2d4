"""What is remembered of each of our units, and what it is to do in this step."""

from typing import Annotated

import numpy as np
from sc2.ids.ability_id import AbilityId

from bot.kernels import Array, record

FREE, GUARD, ATTACK, RETREAT, SCOUT = -1, 0, 1, 2, 3  # a free unit is not ours to command
MARCH, KEEP, SHOOT, MOVE, ADVANCE, HOLD = 0, 1, 2, 3, 4, 5
NO_FIGHT = -1
LONG_AGO = -1e6

# As they show on a unit.
ATTACKING, MOVING = AbilityId.ATTACK_ATTACK.value, AbilityId.MOVE_MOVE.value
SCAN_MOVING, HOLDING = AbilityId.SCAN_MOVE.value, AbilityId.HOLDPOSITION_HOLD.value
HEALING = AbilityId.MEDIVACHEAL_HEAL.value

MIND = record(
    # Remembered.
    tag=np.int64,
    life=np.float64,
    cooldown=np.float64,
    aim=np.int64,  # the tag that it was attacking
    hurt_at=np.float64,
    met_at=np.float64,  # when its present fight began
    fought_at=np.float64,  # when it was last in one
    poised_at=np.float64,  # when it last became ready with a target in range
    stimmed_at=np.float64,
    sent_at=np.float64,
    occupied_until=np.float64,  # casting or morphing
    missile_target=np.int64,
    missile_lands=np.float64,
    # This step.
    fired=np.bool_,
    squad=np.int64,
    stance=np.int64,
    fight=np.int64,
    way_x=np.float64,  # the squad's destination, or the next point on a safe way there
    way_y=np.float64,
    action=np.int64,
    target=np.int64,
    x=np.float64,
    y=np.float64,
    stim=np.bool_,
)
Minds = Annotated[np.ndarray, Array(MIND)]  # one for each row of `world.own`

DUTY = record(
    stance=np.int64,
    x=np.float64,
    y=np.float64,
    facing_x=np.float64,
    facing_y=np.float64,
    # Worked out by the march.
    walkers=np.int64,
    placed=np.int64,
    centre_x=np.float64,
    centre_y=np.float64,
)
Duties = Annotated[np.ndarray, Array(DUTY)]  # one for each squad
