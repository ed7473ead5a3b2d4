"""Keeps workers spread over the patches and the gas."""

from collections import Counter

from sc2.ids.ability_id import AbilityId as A
from sc2.unit import Unit

from bot.rules.clock import loops
from lab.sparring.intel import BASE_REACH
from lab.sparring.turn import Turn, doing, nearest, within

GAS_CREW = 3
_UNEMPLOYED = (0, A.ATTACK_ATTACK.value)
_BALANCE_EVERY = loops(2)
_GAS_GLUT = 250  # more gas than minerals in the bank, by this much, empties the gas buildings
_GAS_IN_A_RUSH = 100  # what holds a rush costs minerals
_FEWEST_FOR_GAS = 11  # workers
_GAS_SHARE = 0.3  # of all workers, at most


class Mining:
    def __init__(self) -> None:
        self._next_balance = 0
        self._glut = False

    def gas_workers(self, turn: Turn, rushed: bool) -> int:
        bot = turn.bot
        if bot.supply_workers < _FEWEST_FOR_GAS or (rushed and bot.vespene >= _GAS_IN_A_RUSH):
            return 0
        self._glut = bot.vespene - bot.minerals > (_GAS_GLUT / 2 if self._glut else _GAS_GLUT)
        return 0 if self._glut else round(bot.supply_workers * _GAS_SHARE)

    def manage(self, turn: Turn, gas_workers: int) -> None:
        bot = turn.bot
        idle = [worker for worker in turn.free(bot.workers) if doing(worker) in _UNEMPLOYED]
        balancing = turn.loop >= self._next_balance
        if not (idle or balancing) or not turn.halls or not bot.mineral_field:
            return
        patches = {
            hall.tag: within(bot.mineral_field, BASE_REACH, hall.position) for hall in turn.halls
        }
        halls = [hall for hall in turn.halls if patches[hall.tag]]
        room = {hall.tag: hall.ideal_harvesters - hall.assigned_harvesters for hall in halls}
        if balancing:
            self._next_balance = turn.loop + _BALANCE_EVERY
            idle += self._staff_gas(turn, gas_workers)
            idle += self._surplus(
                turn, room, patches, sum(max(n, 0) for n in room.values()) - len(idle)
            )
        if not idle:
            return
        load = Counter(worker.order_target for worker in bot.workers)
        for worker in idle:
            if not halls:
                turn.order(
                    worker, A.HARVEST_GATHER, nearest(bot.mineral_field, turn.halls[0].position)
                )
                continue
            hall = nearest([h for h in halls if room[h.tag] > 0] or halls, worker.position)
            patch = min(patches[hall.tag], key=lambda p: (load[p.tag], p.distance_to(hall)))
            room[hall.tag] -= 1
            load[patch.tag] += 1
            turn.order(worker, A.HARVEST_GATHER, patch)

    def _staff_gas(self, turn: Turn, wanted: int) -> list[Unit]:
        """Fills the gas buildings in turn, and returns the workers that they no longer need."""
        bot, released = turn.bot, []
        fields = bot.mineral_field.tags
        for plant in bot.gas_buildings.ready:
            served = plant.vespene_contents and within(turn.halls, BASE_REACH, plant.position)
            crew = min(GAS_CREW, wanted) if served else 0
            wanted -= crew
            if plant.assigned_harvesters < crew:
                miners = self._walking_to(turn, fields)
                miners.sort(key=plant.position.distance_to)
                for miner in miners[: crew - plant.assigned_harvesters]:
                    turn.order(miner, A.HARVEST_GATHER, plant)
            elif plant.assigned_harvesters > crew:
                released += self._walking_to(turn, {plant.tag})[: plant.assigned_harvesters - crew]
        return released

    def _surplus(
        self, turn: Turn, room: dict[int, int], patches: dict[int, list[Unit]], places: int
    ) -> list[Unit]:
        """Workers of crowded bases, as many as there are places for elsewhere."""
        moving: list[Unit] = []
        for tag, free in room.items():
            if free < 0:
                moving += self._walking_to(turn, {patch.tag for patch in patches[tag]})[:-free]
        return moving[: max(places, 0)]

    def _walking_to(self, turn: Turn, targets: set[int]) -> list[Unit]:
        return [
            worker
            for worker in turn.free(turn.bot.workers)
            if worker.is_gathering
            and worker.order_target in targets
            and not worker.is_carrying_resource
        ]
