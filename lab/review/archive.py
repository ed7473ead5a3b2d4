"""Opens a .SC2Replay: an MPQ archive of streams that s2protocol decodes."""

import importlib.util
import json
import struct
from dataclasses import dataclass
from functools import cache
from io import BytesIO
from pathlib import Path
from types import ModuleType
from typing import Any

import mpyq

from bot.errors import InputError
from lab.review.versioned import tracker_events

MAGIC = b"MPQ\x1b"
LARGEST_STREAM = 32 << 20  # an hour of professional play has about 3 MB of tracker events
_MOST_TABLE_ENTRIES = 4096  # a replay has about 20 streams


@dataclass(frozen=True)
class Streams:
    version: tuple[int, int, int]
    game_loops: int
    metadata: dict[str, Any]  # empty before patch 3.7
    details: dict[str, Any]
    tracker: list[dict[str, Any]]
    messages: list[dict[str, Any]]


class _Archive(mpyq.MPQArchive):
    def read_table(self, table_type: str) -> Any:
        entries = self.header[f"{table_type}_table_entries"]
        if entries > _MOST_TABLE_ENTRIES:
            raise ValueError("implausible table")
        end = self.header["offset"] + self.header[f"{table_type}_table_offset"] + 16 * entries
        size = len(self.file.getbuffer())
        if end > size:
            raise InputError(f"the replay is truncated: {size:,} of at least {end:,} bytes")
        return super().read_table(table_type)

    def stream(self, name: str) -> bytes:
        entry = self.get_hash_table_entry(name)
        if entry and self.block_table[entry.block_table_index].size > LARGEST_STREAM:
            raise InputError(f"its {name} is larger than {LARGEST_STREAM >> 20} MB")
        return self.read_file(name) or b""


def read_streams(content: bytes) -> Streams:
    try:
        archive = _Archive(BytesIO(content), listfile=False)
    except struct.error:
        raise InputError("the replay is truncated: it ends within its header") from None
    newest = protocol_of(max(_protocol_files()))
    header = newest.decode_replay_header(archive.header["user_data_header"]["content"])
    version = header["m_version"]
    protocol = protocol_of(version["m_baseBuild"])
    details = archive.stream("replay.details") or archive.stream("replay.details.backup")
    return Streams(
        (version["m_major"], version["m_minor"], version["m_revision"]),
        header["m_elapsedGameLoops"],
        json.loads(archive.stream("replay.gamemetadata.json") or b"{}"),
        protocol.decode_replay_details(details),
        list(tracker_events(archive.stream("replay.tracker.events"), protocol)),
        list(protocol.decode_replay_message_events(archive.stream("replay.message.events"))),
    )


@cache
def _protocol_files() -> dict[int, Path]:
    package: Any = importlib.util.find_spec("s2protocol")
    files = Path(package.origin).with_name("versions").glob("protocol*.py")
    return {int(file.stem.removeprefix("protocol")): file for file in files}


@cache
def protocol_of(build: int) -> ModuleType:
    """The decoder of a build. Many builds have none, and the next newer one reads them.

    It is loaded by path, as s2protocol's own loader needs `imp`, which Python 3.12 removed.
    """
    files = _protocol_files()
    file = files[min((known for known in files if known >= build), default=max(files))]
    spec: Any = importlib.util.spec_from_file_location(file.stem, file)
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module
