import dataclasses
import math

import numpy as np
import pytest
from sc2.data import Race
from sc2.ids.unit_typeid import UnitTypeId as U

from lab.sandbox import maps
from lab.sandbox.engine.variants import Variants
from lab.sandbox.stage import LOW_GROUND, Stage, open_field


class Scene(Stage):
    """A stage with the shorthand that tests want."""

    def rich(self, by=1):
        self.debug(by, game_state="all_resources")
        self.step()

    def cheat(self, *names, by=1):
        for name in names:
            self.debug(by, game_state=name)
        self.step()

    def set(self, tag, **values):
        for name, value in values.items():
            self.debug(unit_value={"unit_tag": tag, "unit_value": name.title(), "value": value})
        self.step()

    def kill(self, *tags):
        self.debug(kill_unit={"tag": tags})
        self.step()

    def until(self, condition, limit=2000, stride=1):
        """The loops that pass before a condition holds."""
        start = self.loop
        while not condition():
            assert self.loop - start < limit, "it never happened"
            self.step(stride)
        return self.loop - start

    def place(self, tag, by=1):
        unit = self.unit(tag, by)
        return unit.pos.x, unit.pos.y

    def distance(self, tag, point, by=1):
        return math.dist(self.place(tag, by), point)

    def type_of(self, tag, by=1):
        return U(self.unit(tag, by).unit_type)

    def orders(self, tag, by=1):
        return [order.ability_id for order in self.unit(tag, by).orders]

    def errors(self, by=1):
        return [error.result for error in self.observe(by).action_errors]

    def lost(self, tag, by=2):
        unit = self.unit(tag, by)
        return unit.health_max + unit.shield_max - unit.health - unit.shield

    def effects(self, by=1):
        return [effect.effect_id for effect in self.observe(by).observation.raw_data.effects]

    def can_place(self, ability, at):
        site = {"ability_id": ability.value, "target_pos": {"x": at[0], "y": at[1]}}
        return self.ask(query={"placements": [site]}).query.placements[0].result == 1

    def path(self, start, end):
        ends = {"start_pos": {"x": start[0], "y": start[1]}, "end_pos": {"x": end[0], "y": end[1]}}
        return self.ask(query={"pathing": [ends]}).query.pathing[0].distance

    def abilities(self, tag):
        answer = self.ask(query={"abilities": [{"unit_tag": tag}]}).query.abilities[0]
        return [ability.ability_id for ability in answer.abilities]

    def grid(self, name):
        start = self.ask(game_info={}).game_info.start_raw
        state = self.observe().observation.raw_data.map_state
        image = getattr(start if name.endswith("grid") else state, name)
        cells = np.frombuffer(image.data, np.uint8)
        cells = np.unpackbits(cells) if image.bits_per_pixel == 1 else cells
        return cells.reshape(image.size.y, image.size.x)

    def hall(self, by=1):
        return next(unit for unit in self.units(by=by, owner=by) if unit.ideal_harvesters > 3)

    def workers(self, by=1):
        return [unit.tag for unit in self.units(U.SCV, U.PROBE, U.DRONE, by=by, owner=by)]

    def nearest(self, field):
        """The visible resource with something in this field that is nearest the town hall."""
        home = self.place(self.hall().tag)
        full = [unit for unit in self.units(owner=16) if getattr(unit, field)]
        return min(full, key=lambda unit: math.dist((unit.pos.x, unit.pos.y), home))


@pytest.fixture
def scene():
    """Builds games in which no variant is left to the seed."""
    made = []

    def build(game_map=None, races=(Race.Terran, Race.Terran), seed=0, **variants):
        fixed = dataclasses.asdict(Variants()) | variants
        spawns = (0, 1) if game_map and game_map.starts else None
        made.append(Scene(game_map or open_field(64), races, seed, spawns, **fixed))
        return made[-1]

    yield build
    for stage in made:
        stage.close()


@pytest.fixture
def field(scene):
    """Flat ground, 64 by 64, with nothing on it."""
    return scene()


@pytest.fixture(scope="session")
def layout():
    return maps.load(maps.DEFAULT)


@pytest.fixture
def melee(scene, layout):
    return scene(layout)


@pytest.fixture(scope="session")
def walled():
    """Makes the field with a wall down x = 31 and 32, open for some cells from y = 30 up."""

    def build(opening, high_side=False):
        flat = open_field(64)
        ground, height = flat.pathable.copy(), flat.height.copy()
        ground[:30, 31:33] = ground[30 + opening :, 31:33] = False
        height[:, 32:] = LOW_GROUND + 16 * high_side
        return dataclasses.replace(flat, pathable=ground, buildable=ground, height=height)

    return build


@pytest.fixture
def arena(field):
    """The field, where player 1 has money, supply, every requirement and full sight."""
    field.cheat("all_resources", "tech_tree", "food", "show_map")
    return field
