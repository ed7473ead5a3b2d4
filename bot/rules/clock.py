"""The game's three units of time: loops, real seconds, and the API's "normal" seconds."""

LOOPS_PER_SECOND = 22.4
LOOPS_PER_NORMAL_SECOND = 16.0


def loops(seconds: float) -> int:
    return round(seconds * LOOPS_PER_SECOND)


def clock(loop: float) -> str:
    """A loop as the game's clock shows it, such as 6:00."""
    minutes, seconds = divmod(int(loop / LOOPS_PER_SECOND + 1e-6), 60)
    return f"{minutes}:{seconds:02d}"
