import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from s2clientprotocol import raw_pb2
from sc2.ids.buff_id import BuffId

from bot.world.reading import read_units
from bot.world.units import CARRYING, STIMMED
from lab.sandbox.maps import capture

amounts = st.floats(-1e4, 1e4, width=32, allow_subnormal=False)
points = st.fixed_dictionaries({"x": amounts, "y": amounts})
ids, tags = st.integers(0, 2**20), st.integers(1, 2**40)
orders = st.fixed_dictionaries(
    {"ability_id": ids, "progress": amounts}, optional={"target_world_space_pos": points}
)
units = st.fixed_dictionaries(
    {"alliance": st.integers(1, 4), "tag": tags, "pos": points, "unit_type": ids},
    optional={
        "health": amounts,
        "is_flying": st.booleans(),
        "attack_upgrade_level": st.integers(0, 3),
        "buff_duration_remain": st.integers(-5, 5),
        "orders": st.lists(orders, max_size=3),
        "buff_ids": st.lists(st.sampled_from([BuffId.STIMPACK.value, 3, 99999])),
        "passengers": st.lists(st.fixed_dictionaries({"tag": tags, "health": amounts}), max_size=2),
    },
)


def assert_read_as_protobuf_reads(raw):
    own, enemy, neutrals = read_units(raw, with_neutrals=True)
    for rows, side in ((own, raw_pb2.Self), (enemy, raw_pb2.Enemy)):
        listed = sorted((unit for unit in raw.units if unit.alliance == side), key=lambda u: u.tag)
        for row, unit in zip(rows, listed, strict=True):
            first, second = [*unit.orders, raw_pb2.UnitOrder(), raw_pb2.UnitOrder()][:2]
            assert (row.tag, row.type, row.x, row.y) == (
                unit.tag,
                unit.unit_type,
                unit.pos.x,
                unit.pos.y,
            )
            assert (row.health, row.flying, row.attack_level) == (
                unit.health,
                unit.is_flying,
                unit.attack_upgrade_level,
            )
            assert (row.order_count, row.order, row.next_order) == (
                len(unit.orders),
                first.ability_id,
                second.ability_id,
            )
            assert (row.order_tag, row.order_y) == (
                first.target_unit_tag,
                first.target_world_space_pos.y,
            )
            assert (row.order_progress, row.next_progress) == (first.progress, second.progress)
            assert row.buffs & ~CARRYING == STIMMED * (BuffId.STIMPACK.value in unit.buff_ids)
    left = [
        unit.mineral_contents + unit.vespene_contents
        for unit in raw.units
        if unit.alliance == raw_pb2.Neutral
    ]
    assert sorted(neutrals["contents"]) == sorted(left)
    assert np.array_equal(read_units(raw, with_neutrals=False)[0], own)


@given(st.lists(units, max_size=6, unique_by=lambda unit: unit["tag"]))
def test_any_units_are_read_as_protobuf_reads_them(listed):
    assert_read_as_protobuf_reads(raw_pb2.ObservationRaw(units=listed))


def test_a_real_frame_with_every_kind_of_unit(real_data):
    frame = capture.read(real_data / "maps_revealed" / "PylonAIE_v4.xz")
    assert_read_as_protobuf_reads(frame.observation.observation.raw_data)


def test_placeholders_are_left_out():
    raw = raw_pb2.ObservationRaw(units=[{"alliance": "Self", "display_type": "Placeholder"}])
    assert not len(read_units(raw, with_neutrals=True)[0])
