"""Writes protobuf's wire format into a byte array. Each function returns the next position."""

from enum import IntEnum
from typing import Any

import numpy as np

from bot.kernels import helper

_VARINT, _LENGTH, _FIXED32 = 0, 2, 5


class F(IntEnum):
    """Field numbers from raw.proto and common.proto."""

    UNITS = 2
    X = 1
    Y = 2
    Z = 3
    DISPLAY_TYPE = 1
    ALLIANCE = 2
    TAG = 3
    UNIT_TYPE = 4
    OWNER = 5
    POS = 6
    FACING = 7
    RADIUS = 8
    BUILD_PROGRESS = 9
    CLOAK = 10
    IS_SELECTED = 11
    IS_ON_SCREEN = 12
    IS_BLIP = 13
    HEALTH = 14
    HEALTH_MAX = 15
    SHIELD = 16
    ENERGY = 17
    MINERAL_CONTENTS = 18
    VESPENE_CONTENTS = 19
    IS_FLYING = 20
    IS_BURROWED = 21
    ORDERS = 22
    ADD_ON_TAG = 23
    PASSENGERS = 24
    CARGO_SPACE_TAKEN = 25
    CARGO_SPACE_MAX = 26
    BUFF_IDS = 27
    ASSIGNED_HARVESTERS = 28
    IDEAL_HARVESTERS = 29
    WEAPON_COOLDOWN = 30
    DETECT_RANGE = 31
    RADAR_RANGE = 32
    ENGAGED_TARGET_TAG = 34
    IS_POWERED = 35
    SHIELD_MAX = 36
    ENERGY_MAX = 37
    IS_HALLUCINATION = 38
    IS_ACTIVE = 39
    ATTACK_UPGRADE_LEVEL = 40
    ARMOR_UPGRADE_LEVEL = 41
    SHIELD_UPGRADE_LEVEL = 42
    BUFF_DURATION_REMAIN = 43
    BUFF_DURATION_MAX = 44
    RALLY_TARGETS = 45
    ORDER_ABILITY = 1
    ORDER_POINT = 2
    ORDER_TAG = 3
    ORDER_PROGRESS = 4
    RALLY_POINT = 1
    RALLY_TAG = 2
    PASSENGER_TAG = 1
    PASSENGER_HEALTH = 2
    PASSENGER_HEALTH_MAX = 3
    PASSENGER_SHIELD = 4
    PASSENGER_ENERGY = 5
    PASSENGER_TYPE = 6
    PASSENGER_SHIELD_MAX = 7
    PASSENGER_ENERGY_MAX = 8


@helper
def _varint(out: np.ndarray, at: int, value: int) -> int:
    while value > 0x7F:
        out[at] = value & 0x7F | 0x80
        value >>= 7
        at += 1
    out[at] = value
    return at + 1


@helper
def integer(out: np.ndarray, at: int, field: F, value: int) -> int:
    return _varint(out, _varint(out, at, field.value << 3 | _VARINT), int(value))


@helper
def real(out: np.ndarray, at: int, field: F, value: float) -> int:
    at = _varint(out, at, field.value << 3 | _FIXED32)
    bits = np.float32(value).view(np.uint32)
    for index in range(4):
        out[at + index] = bits >> 8 * index & 0xFF
    return at + 4


@helper
def begin(out: np.ndarray, at: int, field: F) -> int:
    """Open a message, leaving two bytes for its length."""
    return _varint(out, at, field.value << 3 | _LENGTH) + 2


@helper
def end(out: np.ndarray, start: int, at: int) -> int:
    out[start - 2], out[start - 1] = (at - start) & 0x7F | 0x80, (at - start) >> 7
    return at


@helper
def point(out: np.ndarray, at: int, field: F, x: float, y: float, z: float) -> int:
    start = begin(out, at, field)
    return end(out, start, real(out, real(out, real(out, start, F.X, x), F.Y, y), F.Z, z))


def nested(field: int, *parts: bytes | memoryview) -> list[bytes | memoryview]:
    """A message field, as pieces to be joined. Joined messages are read as one, merged."""
    head: Any = bytearray(16)
    at = _varint(head, _varint(head, 0, field << 3 | _LENGTH), sum(map(len, parts)))
    return [bytes(head[:at]), *parts]
