import numpy as np
import pytest
from sc2.game_info import GameInfo
from sc2.ids.unit_typeid import UnitTypeId as U
from scipy import ndimage

from bot.macro.config import MacroConfig
from bot.macro.placement import Placement
from bot.rules.tech import PRODUCERS
from bot.world.observer import Observer
from bot.world.terrain import cell, footprint
from bot.world.units import towards
from lab.sandbox.maps import capture

BUILDINGS = [U.SUPPLYDEPOT, U.BARRACKS, U.SUPPLYDEPOT, U.FACTORY, U.ENGINEERINGBAY] * 6


@pytest.fixture(params=["GoldenAura513AIE", "Oceanborn513AIE", "CactusValleyLE"])
def world(request, real_data):
    frame = capture.read(real_data / "maps" / f"{request.param}.xz")
    return Observer(GameInfo(frame.game_info), frame.data, 1).observe(frame.observation)


def test_buildings_leave_room_for_add_ons_and_a_tanks_way_to_the_ramp(world):
    placement, claims = Placement(world, MacroConfig()), []
    covered, solid = np.zeros(world.paths.open.shape, int), ~world.paths.open
    solid[footprint(world.layout.start, 5)] = True
    for kind in BUILDINGS:
        x, y = site = placement.site(world, kind, claims)
        claims.append((kind, site))
        areas = [footprint(site, world.catalogue.unit(kind).footprint)]
        for area in areas + [footprint((x + 2.5, y - 0.5), 2)] * (kind in PRODUCERS):
            covered[area] += 1
            solid[area] |= kind != U.SUPPLYDEPOT
    assert covered.max() == 1
    assert world.terrain.buildable[covered > 0].all()

    lanes, _ = ndimage.label(ndimage.binary_opening(~solid, np.ones((2, 2))))
    ramp = lanes[cell(towards(world.layout.wall.top, world.layout.start, 3))]
    assert ramp
    for kind, site in claims:
        assert kind != U.FACTORY or (lanes[footprint(site, 5)] == ramp).any()


def test_a_site_that_failed_is_not_offered_again(world):
    placement = Placement(world, MacroConfig())
    for kind in (U.BARRACKS, U.COMMANDCENTER, U.REFINERY):
        site = placement.site(world, kind, [])
        placement.failed(world, kind, site)
        assert placement.site(world, kind, []) not in (site, None)
