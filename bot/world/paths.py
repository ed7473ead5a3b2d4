"""Walking distances and routes, by Dijkstra's algorithm over the cells."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from scipy import ndimage
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from bot.world.units import Point

_NEIGHBOURS = np.array([(dy, dx) for dy in (-1, 0, 1) for dx in (-1, 0, 1) if dx or dy])
_FIELDS_KEPT = 64


@dataclass(frozen=True, eq=False)
class Field:
    """The way to one goal from everywhere."""

    paths: "Paths"
    costs: np.ndarray  # by node; infinite where there is no way
    nexts: np.ndarray

    def distance(self, point: Point) -> float:
        return float(self.distances(np.array([point[0]]), np.array([point[1]]))[0])

    def distances(self, xs: np.ndarray, ys: np.ndarray) -> np.ndarray:
        return self.costs[self.paths.nodes(xs, ys)]

    def ahead(self, xs: np.ndarray, ys: np.ndarray, cells: int) -> np.ndarray:
        """For each position, the (x, y) that many cells further on."""
        nodes = self.paths.nodes(xs, ys)
        for _ in range(cells):
            nodes = self.nexts[nodes]
        return self.paths.centres[nodes]

    def waypoint(self, point: Point, cells: int) -> Point:
        x, y = self.ahead(np.array([point[0]]), np.array([point[1]]), cells)[0].tolist()
        return x, y


class Paths:
    def __init__(self, open_cells: np.ndarray) -> None:
        self.open = open_cells
        self._ys, self._xs = np.nonzero(open_cells)
        self.centres = np.column_stack([self._xs, self._ys]) + 0.5
        numbers = np.full(open_cells.shape, -1, np.int32)
        numbers[self._ys, self._xs] = np.arange(len(self._ys))
        nearest = ndimage.distance_transform_edt(
            ~open_cells, return_distances=False, return_indices=True
        )
        self._nearest = numbers[tuple(nearest)]
        self._graph = self._link(np.pad(numbers, 1, constant_values=-1))
        self._field_to_node = lru_cache(_FIELDS_KEPT)(lambda node: self._solve(self._graph, node))

    def nodes(self, xs: np.ndarray, ys: np.ndarray) -> np.ndarray:
        """The open cell nearest to each position."""
        height, width = self.open.shape
        rows = np.minimum(np.maximum(ys.astype(int), 0), height - 1)
        return self._nearest[rows, np.minimum(np.maximum(xs.astype(int), 0), width - 1)]

    def nearest_open(self, point: Point) -> Point:
        x, y = self.centres[self._node(point)].tolist()
        return x, y

    def to(self, goal: Point) -> Field:
        """Plain walking distance. A new goal takes a few milliseconds; recent ones are kept."""
        return self._field_to_node(self._node(goal))

    def avoiding(self, goal: Point, penalty: np.ndarray) -> Field:
        """As `to`, where crossing a cell costs 1 + its penalty. Never kept."""
        graph = self._graph.copy()
        graph.data *= (1.0 + penalty[self._ys, self._xs])[graph.indices]
        return self._solve(graph, self._node(goal))

    def _node(self, point: Point) -> int:
        return int(self.nodes(np.array([point[0]]), np.array([point[1]]))[0])

    def _solve(self, graph: csr_array, node: int) -> Field:
        costs, nexts = dijkstra(graph, indices=node, return_predecessors=True)
        return Field(self, costs, np.where(nexts < 0, np.arange(len(nexts)), nexts))

    def _link(self, numbers: np.ndarray) -> csr_array:
        ys, xs = self._ys[:, None] + 1, self._xs[:, None] + 1
        dy, dx = _NEIGHBOURS.T
        ends = numbers[ys + dy, xs + dx]
        linked = (ends >= 0) & (numbers[ys + dy, xs] >= 0) & (numbers[ys, xs + dx] >= 0)
        lengths = np.broadcast_to(np.hypot(dy, dx), ends.shape)[linked]
        starts = np.concatenate([[0], np.cumsum(linked.sum(axis=1))]).astype(np.int32)
        return csr_array((lengths, ends[linked], starts), shape=(len(ends), len(ends)))
