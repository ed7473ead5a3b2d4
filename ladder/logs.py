"""Where log messages go: warnings to standard error, and everything to a file of bounded size."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from loguru import logger

FILE_BYTES = 4_000_000


def to_terminal() -> None:
    """Replace all handlers. `sc2.main` logs to standard output from the moment it is imported."""
    logger.remove()
    logger.add(_write_error, level="WARNING", format="{level}: {message}", diagnose=False)


@contextmanager
def to_file(path: Path) -> Iterator[None]:
    """Log to this file instead. A full file is set aside, and only the last such one is kept."""
    logger.remove()
    logger.add(path, level="INFO", rotation=FILE_BYTES, retention=1, diagnose=False)
    try:
        yield
    finally:
        to_terminal()


def _write_error(message: str) -> None:
    # Looked up at each message, since a progress display replaces the stream while it runs.
    sys.stderr.write(message)
