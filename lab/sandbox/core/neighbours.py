"""Who is near a point: units are filed in buckets at the start of each loop."""

from bot.kernels import Record, helper
from lab.sandbox.core.state import BODY_BUCKET, NOBODY, SIDE, TARGET_BUCKET

LARGEST_STRUCTURE = 3.6


@helper
def _bucket(x: float, y: float, size: int) -> int:
    return int(y) // size * (SIDE // size) + int(x) // size


@helper
def file_units(game: Record) -> None:
    for index in range(game.filed_count):
        game.body_buckets[game.filed_bodies[index]] = NOBODY
        game.target_buckets[game.filed_targets[index]] = NOBODY
    count, game.widest_body = 0, 0.0
    for index in range(game.actor_count):
        unit = game.units[game.actors[index]]
        if unit.alive and unit.inside == NOBODY:
            kind = game.kinds[unit.kind]
            bucket = _bucket(unit.x, unit.y, TARGET_BUCKET) * 3 + unit.owner
            unit.next_target, game.target_buckets[bucket] = game.target_buckets[bucket], unit.slot
            game.filed_targets[count] = bucket
            bucket = _bucket(unit.x, unit.y, BODY_BUCKET) * 2 + kind.flying
            if kind.collides:
                body = game.bodies[unit.slot]
                body.x, body.y, body.radius = unit.x, unit.y, unit.radius
                body.next, game.body_buckets[bucket] = game.body_buckets[bucket], unit.slot
                game.widest_body = max(game.widest_body, unit.radius)
            game.filed_bodies[count] = bucket
            count += 1
    game.filed_count = count


@helper
def find_owned(game: Record, owner: int, x: float, y: float, reach: float, count: int) -> int:
    """Add to `game.found`, from `count` on, a player's units whose edge is about within reach."""
    wide, last = reach + LARGEST_STRUCTURE, SIDE // TARGET_BUCKET - 1
    left, right = max(int(x - wide) // TARGET_BUCKET, 0), min(int(x + wide) // TARGET_BUCKET, last)
    bottom, top = max(int(y - wide) // TARGET_BUCKET, 0), min(int(y + wide) // TARGET_BUCKET, last)
    for row in range(bottom, top + 1):
        for column in range(left, right + 1):
            slot = game.target_buckets[(row * (last + 1) + column) * 3 + owner]
            while slot != NOBODY:
                other = game.units[slot]
                limit = reach + other.radius * 1.3
                if (other.x - x) ** 2 + (other.y - y) ** 2 <= limit * limit and other.alive:
                    game.found[count] = slot
                    count += 1
                slot = other.next_target
    return count


@helper
def find_bodies(game: Record, unit: Record, margin: float) -> int:
    """List in `game.found` the bodies that come within a margin of this one."""
    reach = unit.radius + margin
    wide, last = reach + game.widest_body, SIDE // BODY_BUCKET - 1
    x, y, layer = unit.x, unit.y, game.kinds[unit.kind].flying
    left, right = max(int(x - wide) // BODY_BUCKET, 0), min(int(x + wide) // BODY_BUCKET, last)
    bottom, top = max(int(y - wide) // BODY_BUCKET, 0), min(int(y + wide) // BODY_BUCKET, last)
    count = 0
    for row in range(bottom, top + 1):
        for column in range(left, right + 1):
            slot = game.body_buckets[(row * (last + 1) + column) * 2 + layer]
            while slot != NOBODY:
                body = game.bodies[slot]
                limit = reach + body.radius
                game.found[count] = slot
                count += (body.x - x) ** 2 + (body.y - y) ** 2 < limit * limit and slot != unit.slot
                slot = body.next
    return count
