"""A player's game in a few figures, as `--json` prints them."""

import math
from pathlib import Path
from typing import Any

from bot.rules.clock import clock, loops
from lab.review.recording import read_recording
from lab.review.tanks import tanks_of
from lab.review.timeline import NEAR_ENOUGH, Player

MARKED = ("supply", "workers", "army_value", "bank")
_FIRST_MARK, _MARK_SPACING = loops(240), loops(120)


def marks_and_tanks(recording: Path) -> dict[str, Any]:
    """The `marks` and `tanks` of the bot that wrote a recording."""
    timeline = read_recording(recording.read_bytes())
    ours = next(player for player in timeline.players if player.id == timeline.recorded_by)
    return figures(ours, timeline.game_loops)


def figures(player: Player, game_loops: int) -> dict[str, Any]:
    tanks = tanks_of(player, game_loops)
    marks = range(_FIRST_MARK, game_loops + NEAR_ENOUGH, _MARK_SPACING)
    return {
        "marks": {clock(loop): _mark(player, loop) for loop in marks},
        "tanks": {
            "unsieges": sum(tank.unsieges for tank in tanks),
            "flip_flops": sum(len(tank.flip_flops) for tank in tanks),
        },
    }


def _mark(player: Player, loop: int) -> dict[str, int | None]:
    sample = player.sample(loop)
    return {name: None if math.isnan(sample[name]) else math.ceil(sample[name]) for name in MARKED}
