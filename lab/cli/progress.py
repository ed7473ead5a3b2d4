"""Progress on standard error: a live line in a terminal, and a line now and then in a log."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.text import Text

from lab.cli.output import err

_LOG_EVERY_SECONDS = 10


@contextmanager
def line() -> Iterator[Callable[[str], None]]:
    """Yields a function that says what is going on now."""
    if err.is_terminal:
        with err.status("Starting") as status:
            yield lambda text: status.update(Text(text))
    else:
        yield occasionally()


def occasionally() -> Callable[[str], None]:
    due = 0.0

    def report(text: str) -> None:
        nonlocal due
        if time.monotonic() >= due:
            due = time.monotonic() + _LOG_EVERY_SECONDS
            err.print(text, soft_wrap=True)

    return report
