import numpy as np
import pytest
from sc2.ids.ability_id import AbilityId as A
from sc2.ids.unit_typeid import UnitTypeId as U
from sc2.ids.upgrade_id import UpgradeId

from bot.army.squad import Squad, Stance
from bot.combat import CombatConfig, CombatManager
from bot.journal import Journal
from bot.rules.catalogue import standard
from lab.fights import arena
from lab.fights.armies import Army
from lab.fights.bouts import Bout, Spawn, pitched
from lab.fights.controllers import managed, scripted

NOT_SUPPORTED = 2
RING = [(dx, dy) for dx in (-2, 0, 2) for dy in (-2, 0, 2) if dx or dy]


def idle(view):
    return ()


def duel(first, second, controller, script="attack-move"):
    rng = np.random.default_rng(1)
    return pitched(rng, Army.parse(first), Army.parse(second), (controller, scripted(script)))


def test_bouts_follow_one_another_and_leave_nothing_behind():
    late = [Spawn(0, U.RAVEN, (60, 60), energy=150), Spawn(1, U.ZERGLING, (90, 60), 3, after=10)]
    bouts = [duel("6 marines", "2 marines", idle), Bout(late, (idle, idle), longest=30)]
    won, staged = arena.play(bouts)
    assert (won.winner, won.value, won.value_lost[1]) == (1, (300, 100), 100)
    assert not len(
        staged.first[0].world.known[staged.first[0].world.known["kind"] == U.MARINE.value]
    )
    assert [len(view.units) for view in (*staged.first, *staged.last)] == [1, 0, 1, 3]
    assert staged.last[0].units["energy"][0] >= 150


def test_a_controller_s_error_is_raised():
    with pytest.raises(ZeroDivisionError):
        list(arena.play([duel("1 marine", "1 marine", lambda view: [1 / 0])]))


def test_micro_wins_fights_that_attack_move_loses():
    pairs = [("10 marines", "11 marines"), ("4 hellions", "7 zealots")]
    bouts = [duel(*pair, side) for pair in pairs for side in (managed(), scripted("attack-move"))]
    assert [result.winner for result in arena.play(bouts)] == [1, 2, 1, 2]


def test_every_unit_s_orders_are_accepted():
    manager, used, refused = CombatManager(standard(), CombatConfig(), 0, Journal()), set(), []

    def control(view):
        squad = Squad("army", view.rows, Stance.ATTACK, view.enemy_at, view.enemy_at)
        orders = manager.step(view.world, [squad])
        used.update(order.ability for order in orders)
        refused.extend(each for each in view.world.failures if each.result == NOT_SUPPORTED)
        return orders

    ours = "8 marines, 2 marauders, reaper, ghost, hellion, mine, thor, medivac, viking, liberator"
    bout = duel(f"{ours}, raven, tank, scv", "12 stalkers, 8 zealots", control)
    list(arena.play([bout], upgrades=(frozenset([UpgradeId.STIMPACK]), frozenset())))
    assert refused == []
    assert used >= {A.EFFECT_STIM, A.BURROWDOWN_WIDOWMINE, A.MORPH_LIBERATORAGMODE}


def test_a_wall_does_not_stall_the_army():
    wall = [Spawn(1, U.SUPPLYDEPOT, (70 + dx, 64 + dy)) for dx, dy in RING]
    spawns = [*wall, Spawn(1, U.ZEALOT, (70, 64)), Spawn(0, U.MARINE, (52, 64), 12)]
    bout = Bout(spawns, (managed(), idle), 1500, lambda ours, theirs: len(theirs.units) < 7)
    (result,) = arena.play([bout])
    assert result.loops < 600
