import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sc2.ids.unit_typeid import UnitTypeId as U
from sc2.ids.upgrade_id import UpgradeId

from bot.errors import InputError
from bot.rules import wishlist
from bot.rules.tech import RECIPES


@pytest.mark.parametrize(
    "text",
    [
        "25 marines, 2 siege tanks, stimpack",
        "25 MARINE;2x SIEGE_TANK ; Stim",
        "marines x25\r\n\r\ntank, tank and stimpack,",
    ],
)
def test_a_list_reads_the_same_however_it_is_typed(text):
    assert wishlist.parse(text) == {U.MARINE: 25, U.SIEGETANK: 2, UpgradeId.STIMPACK: 1}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("3 marnies", "did you mean 'Marine'"),
        ("0 marines", "from 1 to"),
        ("-2 marines", "from 1 to"),
        ("9" * 5000 + " marines", "from 1 to"),
        ("12", "needs a name"),
        (" , ", "empty"),
        ("marine," * 2000, "longer than"),
    ],
    ids=lambda text: text[:20],
)
def test_a_bad_list_is_refused_with_the_cause(text, message):
    with pytest.raises(InputError, match=message):
        wishlist.parse(text)


def test_every_label_and_enum_name_reads_back():
    for item in RECIPES:
        assert wishlist.item(wishlist.label(item)) == wishlist.item(item.name) == item


@given(st.text(max_size=30))
def test_any_text_gives_counts_or_an_input_error(text):
    with contextlib.suppress(InputError):
        assert min(wishlist.parse(text).values()) >= 1
