"""Sends workers to build, early enough that they arrive with the money."""

from dataclasses import dataclass

from sc2.constants import TERRAN_STRUCTURES_REQUIRE_SCV
from sc2.data import Race
from sc2.ids.ability_id import AbilityId as A
from sc2.ids.unit_typeid import UnitTypeId as U
from sc2.position import Point2
from sc2.unit import Unit

from bot.rules.clock import LOOPS_PER_NORMAL_SECOND, loops
from lab.sparring.placement import Plot
from lab.sparring.recipes import ITEM_BY_ABILITY, RECIPES
from lab.sparring.sites import Sites
from lab.sparring.turn import Turn, doing, nearest, within

_WORKER_SPEED = 2.8125 / LOOPS_PER_NORMAL_SECOND  # cells a loop
_MINERALS_A_WORKER_LOOP = 0.035  # a little under the real rate, since other purchases go on
_WINDING = 1.2  # a walk against the straight line
_ARRIVED = 6.0
_PATIENCE = loops(30)  # beyond the walk itself
_MOST_TRIES = 3
_SHUN = loops(45)
_SEARCH_PAUSE = loops(2)
_LONGEST_WALK = loops(15)  # money is not held back for longer than this


@dataclass
class Job:
    kind: U
    site: Point2
    worker: int
    deadline: float
    tries: int = 0


def _walk(worker: Unit, site: Point2) -> float:
    return _WINDING * worker.position.distance_to_point2(site) / _WORKER_SPEED


class Construction:
    def __init__(self, sites: Sites) -> None:
        self._sites = sites
        self._jobs: list[Job] = []
        self._shunned: dict[Plot, int] = {}
        self._next_search: dict[U, int] = {}

    def carry_on(self, turn: Turn) -> None:
        """Comes before any other spending, since it holds back the money for the jobs."""
        self._shunned = {plot: end for plot, end in self._shunned.items() if end > turn.loop}
        workers = {worker.tag: worker for worker in turn.free(turn.bot.workers)}
        self._jobs = [
            job for job in self._jobs if self._advance(turn, job, workers.get(job.worker))
        ]
        if turn.bot.race == Race.Terran:
            self._resume(turn)

    def start(self, turn: Turn, kind: U, wait: float = 0.0) -> bool:
        """As `prepare`, but saves up for the structure if the time has not come."""
        if self.prepare(turn, kind, wait):
            return True
        if turn.unlocked(kind) and turn.loop >= self._next_search.get(kind, 0):
            turn.save_for(turn.cost(kind))
        return False

    def prepare(self, turn: Turn, kind: U, wait: float) -> bool:
        """Sends a builder, if by its arrival `wait` loops will have passed and the money be in."""
        price = turn.cost(kind)
        if turn.loop < self._next_search.get(kind, 0) or price.gas > max(turn.gas, 0):
            return False
        income = max(turn.bot.supply_workers, 1) * _MINERALS_A_WORKER_LOOP
        wait = max(wait, (price.minerals - turn.minerals) / income)
        if wait > 2 * _LONGEST_WALK:
            return False
        planned = [*self._shunned, *((job.kind, job.site) for job in self._jobs)]
        site = self._sites.find(turn, kind, planned)
        worker = self._builder(turn, site) if site else None
        if site is None or worker is None:
            self._next_search[kind] = turn.loop + _SEARCH_PAUSE
            return False
        if wait > _walk(worker, site) or self._probe_on_its_way(turn, worker, site):
            return False
        self._sites.started(kind)
        self._jobs.append(Job(kind, site, worker.tag, turn.loop + _walk(worker, site) + _PATIENCE))
        return self._advance(turn, self._jobs[-1], worker)

    def _probe_on_its_way(self, turn: Turn, worker: Unit, site: Point2) -> bool:
        """A probe is free as soon as it has placed a structure, so one long walk serves all."""
        far = turn.bot.race == Race.Protoss and _walk(worker, site) > _LONGEST_WALK
        return far and any(job.site.distance_to(site) < 2 * _ARRIVED for job in self._jobs)

    def _builder(self, turn: Turn, site: Point2) -> Unit | None:
        gas = turn.bot.gas_buildings.tags
        workers = [
            worker
            for worker in turn.free(turn.bot.workers)
            if not (doing(worker) in ITEM_BY_ABILITY or worker.is_carrying_vespene)
            and worker.order_target not in gas
        ]
        return min(
            workers,
            key=lambda w: w.position.distance_to_point2(site) + _ARRIVED * w.is_carrying_minerals,
            default=None,
        )

    def _advance(self, turn: Turn, job: Job, worker: Unit | None) -> bool:
        """Whether the job goes on."""
        if any(structure.position == job.site for structure in turn.bot.structures):
            return False
        ability = RECIPES[job.kind].ability
        under_way = worker is not None and worker.is_using_ability(ability)
        if (
            worker is None
            or turn.loop > job.deadline
            or (job.tries >= _MOST_TRIES and not under_way)
        ):
            self._shunned[job.kind, job.site] = turn.loop + (_SHUN if job.tries else 0)
            return False
        turn.taken.add(worker.tag)
        turn.total[job.kind] += 1
        if under_way:
            return True
        price = turn.cost(job.kind)
        close = worker.position.distance_to_point2(job.site) < _ARRIVED
        if close and turn.affords(price) and turn.unlocked(job.kind):
            is_gas = job.kind == turn.basics.gas
            turn.order(
                worker, ability, nearest(turn.bot.vespene_geyser, job.site) if is_gas else job.site
            )
            job.tries += 1
        elif not close or worker.is_collecting:
            turn.send(worker, A.MOVE, job.site)
        if _walk(worker, job.site) < _LONGEST_WALK:
            turn.spend(price)
        return True

    def _resume(self, turn: Turn) -> None:
        bot = turn.bot
        sites = {w.order_target for w in bot.workers if doing(w) in ITEM_BY_ABILITY}
        for structure in bot.structures.not_ready:
            tended = structure.position in sites or structure.tag in sites
            if tended or structure.type_id not in TERRAN_STRUCTURES_REQUIRE_SCV:
                continue
            # A refinery's builder may still be aimed at the geyser.
            if (
                any(doing(w) == A.TERRANBUILD_REFINERY.value for w in bot.workers)
                and structure.type_id == U.REFINERY
            ):
                continue
            if within(bot.enemy_units, _ARRIVED, structure.position):
                continue
            if worker := self._builder(turn, structure.position):
                turn.order(worker, A.SMART, structure)
