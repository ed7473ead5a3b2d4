"""Decodes tracker events with s2protocol's tables, several times faster than its own decoder.

That one reads bit by bit, though this stream is whole bytes: each value is a marker and its body.
"""

from collections.abc import Iterator
from itertools import islice
from types import ModuleType
from typing import Any

_ARRAY, _BITS, _BLOB, _CHOICE, _OPTIONAL, _STRUCT, _BYTE, _FOUR_BYTES, _EIGHT_BYTES, _INT = range(
    10
)
_WIDTHS = {_BYTE: 1, _FOUR_BYTES: 4, _EIGHT_BYTES: 8}
_UNNAMED = ("", None)  # a field that is newer than the tables


def tracker_events(content: bytes, protocol: ModuleType) -> Iterator[dict[str, Any]]:
    """Each event's fields, with `_event` and `_gameloop`, as s2protocol gives them."""
    data = iter(content)
    take = data.__next__
    fields: dict[int | None, dict[int, tuple[str, int | None]]] = {}
    members: dict[int | None, int] = {}
    for type_id, (form, arguments) in enumerate(protocol.typeinfos):
        if form == "_struct":
            fields[type_id] = {tag: (name, member) for name, member, tag in arguments[0]}
        elif form in ("_array", "_optional"):
            members[type_id] = arguments[-1]

    def integer() -> int:
        byte = take()
        negative, number, shift = byte & 1, byte >> 1 & 0x3F, 6
        while byte & 0x80:
            byte = take()
            number |= (byte & 0x7F) << shift
            shift += 7
            if shift > 70:
                raise ValueError("an endless integer")
        return -number if negative else number

    def value(marker: int, type_id: int | None) -> Any:
        if marker == _INT:
            return integer()
        if marker == _STRUCT:
            known, found = fields.get(type_id, {}), {}
            for _ in range(integer()):
                name, member = known.get(integer(), _UNNAMED)
                found[name] = value(take(), member)
            return found
        if marker == _OPTIONAL:
            return value(take(), members.get(type_id)) if take() else None
        if marker == _ARRAY:
            return [value(take(), members.get(type_id)) for _ in range(integer())]
        if marker == _CHOICE:
            integer()
            return value(take(), None)
        if marker == _BITS:
            return bytes(islice(data, (integer() + 7) // 8))
        return bytes(islice(data, integer() if marker == _BLOB else _WIDTHS[marker]))

    loop = 0
    for marker in data:
        loop += value(marker, None)
        type_id, name = protocol.tracker_event_types.get(value(take(), None), (None, ""))
        yield value(take(), type_id) | {"_event": name, "_gameloop": loop}
