"""The planner on observations from the sandbox."""

from dataclasses import replace

import pytest
from sc2.game_info import GameInfo
from sc2.ids.ability_id import AbilityId as A
from sc2.ids.unit_typeid import UnitTypeId as U

from bot.macro.planning import Planner, PlannerConfig
from bot.macro.planning import items as ids
from bot.macro.planning.observe import Reader
from bot.macro.planning.rules import GAME
from bot.strategy.goal import ProductionGoal
from bot.world.observer import Observer
from lab.plans.setting import Setting
from lab.sandbox import maps
from lab.sandbox.stage import Stage

MARINES = ProductionGoal({U.MARINE: 1.0}, max_bases=1)


class Game(Stage):
    def __init__(self):
        super().__init__(maps.load(maps.DEFAULT), spawns=(0, 1), order_delay=0)
        data = self.ask(data={"unit_type_id": True, "upgrade_id": True}).data
        self._observer = Observer(GameInfo(self.ask(game_info={}).game_info), data, 1)
        self.start = self.world().layout.start

    def world(self):
        return self._observer.observe(self.observe())

    def near(self, east, north):
        return self.start[0] + east, self.start[1] + north

    def position(self):
        return Reader(GAME, Setting().rules).read(self.world(), 0)


@pytest.fixture
def game():
    game = Game()
    yield game
    game.close()


def planned(planner, game, goal=MARINES, steps=30):
    world = replace(game.world(), step=8)
    return [planner.think(world, goal) for _ in range(steps)][-1]


def new_planner(game):
    return Planner(game.world().catalogue, PlannerConfig(), 0)


def test_the_first_frame_reads_as_the_opening(game):
    seen, assumed = game.position().state(Setting().rules), Setting().root()
    for field in "minerals", "supply_used", "supply_planned", "count", "stocks", "free":
        assert (seen[field] == assumed[field]).all(), field


def test_work_in_progress_ends_when_the_game_ends_it(game):
    game.debug(game_state="minerals")
    game.create(U.SUPPLYDEPOT, game.near(10.5, 10.5))
    barracks = game.create(U.BARRACKS, game.near(10, 0))
    game.order(barracks, A.BARRACKSTRAIN_MARINE)
    game.order(game.units(U.SCV)[0].tag, A.TERRANBUILD_ENGINEERINGBAY, game.near(0, 9))
    game.step(4)
    assert game.position().count[ids.INDEX[U.ENGINEERINGBAY]] == 1  # paid for, not yet placed
    game.step(200)
    position = game.position()
    assert position.count[ids.INDEX[U.ENGINEERINGBAY]] == 1
    game.step(position.slots[ids.POOL[U.BARRACKS, None]][0] - game.loop - 3)
    assert not game.units(U.MARINE)
    game.step(6)
    assert game.units(U.MARINE)
    game.step(position.first_done[ids.INDEX[U.ENGINEERINGBAY]] - game.loop + 3)
    assert game.units(U.ENGINEERINGBAY)[0].build_progress == 1


def test_a_reactor_under_way_will_give_two_slots(game):
    game.debug(game_state="all_resources")
    game.order(game.create(U.BARRACKS, game.near(10, 0)), A.BUILD_REACTOR_BARRACKS)
    game.step(100)
    position = game.position()
    assert position.count[ids.INDEX[U.BARRACKSREACTOR]] == 1
    assert not position.slots[ids.POOL[U.BARRACKS, None]]
    expected = pytest.approx([game.loop + 700] * 2, abs=15)
    assert position.slots[ids.POOL[U.BARRACKS, U.BARRACKSREACTOR]] == expected


def test_an_order_that_does_not_show_yet_is_not_repeated(game):
    planner = new_planner(game)
    assert planned(planner, game)[0] == (U.SCV, 0)
    planner.started(U.SCV)
    assert min(loop for _, loop in planned(planner, game)) > 100


def test_a_lost_building_that_is_wanted_is_planned_again(game):
    goal = replace(MARINES, wanted={U.ENGINEERINGBAY: 1}, urgent=frozenset([U.ENGINEERINGBAY]))
    planner, bay = new_planner(game), game.create(U.ENGINEERINGBAY, game.near(10, 0))
    assert U.ENGINEERINGBAY not in dict(planned(planner, game, goal))
    game.debug(kill_unit={"tag": [bay]})
    game.step(30)
    assert U.ENGINEERINGBAY in dict(planned(planner, game, goal)[:3])


def test_with_no_town_hall_it_saves_what_it_has_for_one(game):
    game.create(U.SUPPLYDEPOT, game.near(10.5, 10.5))
    game.debug(kill_unit={"tag": [game.units(U.COMMANDCENTER)[0].tag]})
    game.step(4)
    planner = new_planner(game)
    assert not planned(planner, game)
    game.step(30)
    world = replace(game.world(), minerals=420, step=8)
    assert [planner.think(world, MARINES) for _ in range(30)][-1][0].item == U.COMMANDCENTER


def test_past_the_deadline_it_answers_without_searching(game):
    late, idle = new_planner(game), replace(game.world(), step=8, deadline=0.0)
    assert late.think(idle, MARINES) == [late.think(idle, MARINES) for _ in range(30)][-1]
    assert planned(late, game) != new_planner(game).think(idle, MARINES)


def test_an_add_on_that_never_starts_gives_its_barracks_back_to_marines(game):
    game.debug(game_state="all_resources")
    game.create(U.SUPPLYDEPOT, game.near(10.5, 10.5))
    game.create(U.BARRACKS, game.near(10, 0))
    wanted = {U.BARRACKSREACTOR: 1}
    planner, goal = new_planner(game), replace(MARINES, wanted=wanted, urgent=frozenset(wanted))

    def due_after(seconds):
        for _ in range(seconds):
            game.step(24)
            plan = planner.think(game.world(), goal)
        return {item for item, loop in plan if loop <= game.loop} & {U.MARINE, *wanted}

    assert due_after(3) == {U.BARRACKSREACTOR}
    assert due_after(6) == {U.MARINE}
