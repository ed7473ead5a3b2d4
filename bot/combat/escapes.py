"""Ways round the enemy, for squads that retreat or scout."""

import numpy as np

from bot.army.squad import Squad
from bot.combat.minds import Minds
from bot.world import World
from bot.world.paths import Field

_FRESH_FOR = 32  # loops
_CELLS_AHEAD = 7
_DETOUR_PER_THREAT = 0.1  # cells for each cell under one damage a second
_NEARLY_THERE = 8.0
_FLIGHT_TURNS = np.exp(1j * np.radians([0, 35, -35, 70, -70, 105, -105]))
_FLIGHT_STEPS = np.array([2.0, 4.5, 7.0])


class Escapes:
    def __init__(self) -> None:
        self._fields: dict[str, tuple[int, Field | None]] = {}

    def steer(self, world: World, squad: Squad, minds: Minds) -> None:
        """Point each member at the next stretch of its way."""
        field, rows = self._field(world, squad), squad.rows
        if field is None:
            return
        xs, ys = world.own["x"][rows], world.own["y"][rows]
        ways = field.ahead(xs, ys, _CELLS_AHEAD)
        flying = world.own["flying"][rows]
        if flying.any():
            ways[flying] = _flight(world, xs[flying] + 1j * ys[flying], complex(*squad.destination))
        far = np.hypot(xs - squad.destination[0], ys - squad.destination[1]) > _NEARLY_THERE
        far &= flying | np.isfinite(field.distances(xs, ys))
        minds["way_x"][rows[far]], minds["way_y"][rows[far]] = ways[far].T

    def _field(self, world: World, squad: Squad) -> Field | None:
        """None while no armed enemy is about, when the game's own path is as good."""
        due, field = self._fields.get(squad.name, (0, None))
        if world.loop >= due:
            field = None
            if (world.known["located"] & world.catalogue.stats["armed"][world.known["type"]]).any():
                penalty = world.ground_threat * _DETOUR_PER_THREAT
                field = world.paths.avoiding(squad.destination, penalty)
            self._fields = {
                name: kept for name, kept in self._fields.items() if kept[0] > world.loop
            }
            self._fields[squad.name] = world.loop + _FRESH_FOR, field
        return field


def _flight(world: World, places: np.ndarray, goal: complex) -> np.ndarray:
    """For each flyer, the end of the straight leg that best trades threat against progress."""
    headings = np.exp(1j * np.angle(goal - places))[:, None] * _FLIGHT_TURNS
    legs = places[:, None, None] + headings[..., None] * _FLIGHT_STEPS
    x0, y0, x1, y1 = world.terrain.playable
    xs, ys = legs.real.clip(x0, x1 - 1), legs.imag.clip(y0, y1 - 1)
    threat = world.air_threat[ys.astype(int), xs.astype(int)].mean(axis=2)
    ends = xs[..., -1] + 1j * ys[..., -1]
    costs = threat * _DETOUR_PER_THREAT * _FLIGHT_STEPS[-1] + abs(ends - goal)
    chosen = ends[np.arange(len(places)), costs.argmin(axis=1)]
    return np.column_stack([chosen.real, chosen.imag])
