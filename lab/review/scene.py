"""What the page's scripts draw: the plots, the map and the decisions, as plain JSON values."""

import base64
import math
import zlib
from collections.abc import Iterator
from typing import Any

import numpy as np
from sc2.ids.unit_typeid import UnitTypeId as U

from bot import recording
from bot.rules.facts import Role, UnitType
from lab.review import professionals
from lab.review.analysis import Review
from lab.review.builds import label
from lab.review.timeline import Playback, Player, unit_number

_MOST_POINTS = 900  # of a plotted line
_MOST_SIGHTINGS = 1_200_000  # 12 MB before compression; a longer playback shows fewer frames
_QUICK_COMPRESSION = 4


def scene_of(review: Review) -> dict[str, Any]:
    timeline, players = review.timeline, [side.player for side in review.sides]
    sampled = players[0].samples["loop"]
    at = np.unique([0, *sampled[:: math.ceil(len(sampled) / _MOST_POINTS)], timeline.game_loops])
    ground, playback = timeline.ground, timeline.playback
    kinds = {form.id: form for player in players for life in player.lives for _, form in life.forms}
    if playback:
        seen = np.unique(playback.rows["type"]).tolist()
        kinds |= {key: playback.types[key] for key in seen if key in playback.types}
    return {
        "loops": timeline.game_loops,
        "at": at.tolist(),
        "players": [_player(review, player, at) for player in players],
        "fights": [[fight.start, fight.end, *fight.place] for fight in review.fights],
        "bounds": timeline.bounds,
        "resources": timeline.resources,
        "ground": None if ground is None else {"shape": ground.shape, "cells": _packed(ground)},
        "kinds": {key: _kind(kind) for key, kind in kinds.items()},
        "playback": _playback(playback) if playback else None,
        "decisions": [
            [each.loop, each.topic, each.text, each.reason] for each in timeline.decisions
        ],
    }


def _player(review: Review, player: Player, at: np.ndarray) -> dict[str, Any]:
    timeline = review.timeline
    end = timeline.game_loops + 1
    series = professionals.series(player, at) | {"supply_cap": player.sampled(at)["supply_cap"]}
    played_back = timeline.playback and (player.fogged or player.id == timeline.recorded_by)
    return {
        "name": player.name,
        "race": player.race,
        "fogged": player.fogged,
        "series": {
            name: np.ceil(values).astype(int).tolist()
            for name, values in series.items()
            if np.isfinite(values).all()
        },
        "professional": professionals.medians(player.race),
        "structures": [] if played_back else list(_structures(player, end)),
        "army": [
            [life.done, life.ended or end, life.kind.id]
            for life in player.lives
            if life.kind.role == Role.ARMY and life.done is not None
        ],
        "deaths": [
            [life.ended, *life.killed_at, life.value]
            for life in player.lives
            if life.killed_at and life.value
        ],
    }


def _structures(player: Player, end: int) -> Iterator[list[Any]]:
    """[from, until, finished, type, x, y] for each form and place of each structure."""
    for life in player.lives:
        if life.kind.is_structure:
            changes = sorted({loop for loop, _ in (*life.forms, *life.places)})
            for start, until in zip(changes, [*changes[1:], life.ended or end], strict=True):
                form = [form for loop, form in life.forms if loop <= start][-1]
                place = [place for loop, place in life.places if loop <= start][-1]
                yield [start, until, end if life.done is None else life.done, form.id, *place]


def _kind(kind: UnitType) -> dict[str, Any]:
    return {
        "name": label(kind),
        "radius": kind.footprint / 2 or kind.radius,
        "structure": kind.is_structure,
        "army": kind.role == Role.ARMY,
        "flying": kind.flying,
        "range": kind.weapons[0].range if kind.id == U.SIEGETANKSIEGED.value else 0,
    }


def _playback(playback: Playback) -> dict[str, Any]:
    """Five columns of 16 bits: identity, type, x, y, and flags above health."""
    counts = np.diff(playback.starts)
    kept = np.arange(len(counts)) % math.ceil(len(playback.rows) / _MOST_SIGHTINGS) == 0
    kept[-1] = True
    rows = playback.rows.compress(np.repeat(kept, counts))
    tags, identity = np.unique(rows["tag"], return_inverse=True)
    state = rows["flags"].astype(np.uint16) << 8 | rows["health"]
    columns = np.array([identity, rows["type"], rows["x"], rows["y"], state]).astype("<u2")
    return {
        "loops": playback.loops[kept].tolist(),
        "starts": np.cumsum([0, *counts[kept]]).tolist(),
        "columns": _packed(columns),
        "numbers": [unit_number(tag) for tag in tags.tolist()],
        "stepsACell": recording.STEPS_A_CELL,
        "flags": {
            "enemy": recording.ENEMY,
            "fogged": recording.FOGGED,
            "unfinished": recording.UNFINISHED,
        },
    }


def _packed(array: np.ndarray) -> str:
    return base64.b64encode(zlib.compress(array.tobytes(), _QUICK_COMPRESSION)).decode()
