from types import SimpleNamespace

from sc2.ids.ability_id import AbilityId as A
from sc2.ids.unit_typeid import UnitTypeId as U

from bot.orders import Gate, Order, request
from bot.rules.catalogue import standard
from bot.world.units import imagined


def two_marines(loop=0):
    return SimpleNamespace(loop=loop, own=imagined(standard(), {U.MARINE: 2}), row_of={1: 0, 2: 1})


def test_the_first_manager_to_order_a_unit_owns_it():
    first = [Order(1, A.MOVE, (5, 5)), Order(1, A.ATTACK, 9, queue=True)]
    second = [Order(1, A.STOP), Order(2, A.STOP), Order(3, A.STOP)]
    assert Gate(2).admit(two_marines(), [first, second]) == [*first, Order(2, A.STOP)]


def test_an_order_that_the_unit_already_has_is_dropped_whichever_id_names_it():
    world = two_marines()
    world.own["order"], world.own["order_tag"] = A.ATTACK_ATTACK.value, 9
    orders = [Order(1, A.ATTACK, 9), Order(2, A.ATTACK, 8)]
    assert Gate(2).admit(world, [orders]) == orders[1:]


def test_an_order_in_flight_is_sent_again_only_after_the_latency():
    gate, orders = Gate(12), [Order(1, A.MOVE, (5, 5))]
    sent = [bool(gate.admit(two_marines(loop), [orders])) for loop in (0, 4, 11, 12)]
    assert sent == [True, False, False, True]


def test_only_commands_that_run_for_every_unit_are_shared():
    orders = [
        Order(tag, ability) for ability in (A.EFFECT_STIM, A.BARRACKSTRAIN_MARINE) for tag in (1, 2)
    ]
    tags = [list(action.action_raw.unit_command.unit_tags) for action in request(orders).actions]
    assert tags == [[1, 2], [1], [2]]
