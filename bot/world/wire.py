"""Reads an observation's units from its bytes.

Fetching each field through protobuf's Python objects took a third of a whole step; this takes a
twentieth of that. Fields that it does not know are skipped, as protobuf itself would.
"""

import math
from typing import Annotated

import numpy as np
from s2clientprotocol import common_pb2, raw_pb2

from bot.kernels import Array, Floats, Floats2, Ints, helper, kernel

Bytes = Annotated[np.ndarray, Array(np.uint8)]


def number(name: str, message: type = raw_pb2.Unit) -> int:
    """A field's number, which for a unit's scalar is also its column in the table."""
    return message.DESCRIPTOR.fields_by_name[name].number  # type: ignore[attr-defined]


# Nested messages get columns after the unit's own, by their own field numbers.
_SCALARS, _NESTED = 64, 8
POSITION, FIRST_ORDER, ORDER_POINT, SECOND_ORDER, _SPARE, ORDER_COUNT = range(
    _SCALARS, _SCALARS + 6 * _NESTED, _NESTED
)
BUFFS = ORDER_COUNT + 1
COLUMNS = BUFFS + 1
X, Y = number("x", common_pb2.Point), number("y", common_pb2.Point)

_UNITS = number("units", raw_pb2.ObservationRaw)
_POS, _ORDERS, _BUFF_IDS = number("pos"), number("orders"), number("buff_ids")
_ALLIANCE, _NEUTRAL = number("alliance"), int(raw_pb2.Neutral)
_VARINT, _FIXED64, _DELIMITED = 0, 1, 2


@kernel
def tabulate(data: Bytes, buff_bits: Ints, with_neutrals: bool, table: Floats2) -> int:
    """Fills a zeroed row for each unit of a serialised ObservationRaw, and counts them."""
    rows = at = 0
    while at < len(data):
        field, _, start, at = _next_field(data, at)
        if field == _UNITS:
            rows += _read_unit(data, start, at, buff_bits, with_neutrals, table[rows])
    return rows


@helper
def _read_unit(data: Bytes, at: int, end: int, buff_bits: Ints, neutrals: bool, row: Floats) -> int:
    while at < end:
        field, value, start, at = _next_field(data, at)
        if field == _ALLIANCE and value == _NEUTRAL and not neutrals:
            for column in range(_ALLIANCE):
                row[column] = 0.0
            return 0
        if field == _POS:
            _read_scalars(data, start, at, row, POSITION)
        elif field == _ORDERS:
            row[ORDER_COUNT] += 1
            if row[ORDER_COUNT] == 1:
                start, stop = _read_scalars(data, start, at, row, FIRST_ORDER)
                _read_scalars(data, start, stop, row, ORDER_POINT)
            elif row[ORDER_COUNT] == 2:
                _read_scalars(data, start, at, row, SECOND_ORDER)
        elif field == _BUFF_IDS:
            row[BUFFS] = int(row[BUFFS]) | buff_bits[min(int(value), len(buff_bits) - 1)]
        elif field < _SCALARS:
            row[field] = value
    return 1


@helper
def _read_scalars(data: Bytes, at: int, end: int, row: Floats, base: int) -> tuple[int, int]:
    """Also returns the span of the last message nested in this one."""
    inner_start = inner_end = 0
    while at < end:
        field, value, start, at = _next_field(data, at)
        if start < at:
            inner_start, inner_end = start, at
        elif field < _NESTED:
            row[base + field] = value
    return inner_start, inner_end


@helper
def _next_field(data: Bytes, at: int) -> tuple[int, float, int, int]:
    """(number, value, start, end): the span is a nested message's, and empty for a scalar."""
    key, at = _varint(data, at)
    field, kind = key >> 3, key & 7
    if kind in (_VARINT, _DELIMITED):
        value, at = _varint(data, at)
        return (field, float(value), at, at) if kind == _VARINT else (field, 0.0, at, at + value)
    if kind == _FIXED64:
        return field, 0.0, at + 8, at + 8
    bits = (
        int(data[at]) | int(data[at + 1]) << 8 | int(data[at + 2]) << 16 | int(data[at + 3]) << 24
    )
    exponent = bits >> 23 & 0xFF
    size = math.ldexp(float(bits & 0x7FFFFF | 0x800000), exponent - 150) if exponent else 0.0
    return field, -size if bits >> 31 else size, at + 4, at + 4


@helper
def _varint(data: Bytes, at: int) -> tuple[int, int]:
    value = shift = 0
    while data[at] & 0x80:
        value |= (int(data[at]) & 0x7F) << shift
        at, shift = at + 1, shift + 7
    return value | int(data[at]) << shift, at + 1
