import pytest
from sc2.data import Result
from sc2.ids.unit_typeid import UnitTypeId as U

from bot.rules.clock import clock
from lab.bench._stage import AWAY, HOME
from lab.review.analysis import review_of

TEN_SECONDS = 224
MIDDLE = (80.0, 80.0)


def found(game, kind):
    findings = review_of(game.read()).sides[0].findings
    return [(clock(each.start), each.text) for each in findings if each.kind == kind]


def skirmish(game, at, marines, roaches):
    ours, theirs = game.add("own", U.MARINE, marines, at), game.add("enemy", U.ROACH, roaches, at)
    game.play(16)
    game.kill(ours)
    game.play(48)
    game.kill(theirs)
    game.play(16)


@pytest.mark.parametrize(
    ("supply", "bank", "blocked"), [(15, 300, True), (15, 50, False), (200, 300, False)]
)
def test_a_full_supply_is_a_block_only_with_money_and_room_to_grow(game, supply, bank, blocked):
    game.play(TEN_SECONDS - 8)
    game.supply_used, game.supply_cap, game.minerals = supply, supply, bank
    game.play(2 * TEN_SECONDS)
    game.supply_cap += 8
    game.play(TEN_SECONDS)
    block = ("0:10", "Supply blocked at 15 for 20 s, with up to 300 in the bank.")
    assert found(game, "supply_block") == [block] * blocked


@pytest.mark.parametrize(("reactor", "idle"), [(False, False), (True, True)])
def test_one_marine_at_a_time_leaves_a_reactor_idle(game, reactor, idle):
    game.minerals = 200
    game.add("own", U.BARRACKS)
    game.add("own", U.BARRACKSREACTOR if reactor else U.BARRACKSTECHLAB)
    for _ in range(6):
        game.play(400)
        game.add("own", U.MARINE)
    game.play(8)
    lines = {text.split()[0] for _, text in found(game, "idle_production")}
    assert lines == ({"SCV", "Barracks"} if idle else {"SCV"})


def test_money_is_unspent_only_below_full_supply(game):
    game.minerals = 2000
    game.play(6 * TEN_SECONDS + 8)
    game.supply_used = game.supply_cap = 200
    game.play(6 * TEN_SECONDS)
    assert found(game, "unspent_money") == [
        ("0:00", "Left about 2,000 unspent for 60 s, peaking at 2,000.")
    ]


def test_workers_lost_together_are_one_finding(game):
    game.play(TEN_SECONDS)
    for scv in game.scvs[:4]:
        game.kill([scv])
        game.play(TEN_SECONDS)
    game.play(3 * TEN_SECONDS)
    game.kill(game.scvs[4:5])
    game.play(8)
    assert found(game, "worker_losses") == [("0:10", "Lost 4 workers at the main.")]


def test_fights_are_told_apart_by_time_and_place(game):
    skirmish(game, MIDDLE, 10, 1)
    skirmish(game, AWAY, 2, 3)
    game.play(2 * TEN_SECONDS)
    skirmish(game, AWAY, 4, 4)
    skirmish(game, HOME, 1, 1)
    fights = review_of(game.read()).fights
    assert [(each.where, each.tolls[1].value, each.tolls[2].value) for each in fights] == [
        ("in the open", 500, 100),
        ("at Opponent's main", 100, 300),
        ("at Opponent's main", 200, 400),
    ]
    assert fights[0].tolls[1].counts() == [("Marine", 10)]
    assert found(game, "bad_fight") == [("0:01", "Lost 500 of army and killed 100, in the open.")]


def test_a_fight_is_shown_with_the_estimate_made_there_before_it(game):
    for (x, y), left in (MIDDLE, 300), (HOME, 1):
        values = {"ours": 500, "theirs": 100, "ours_left": left, "theirs_left": 0}
        game.journal.note(game.loop, "fight", "main", "win", "", x=x, y=y, **values)
    skirmish(game, MIDDLE, 10, 1)
    (fight,) = review_of(game.read()).fights
    assert (fight.forecast.before, fight.forecast.left) == ((500, 100), (300, 0))
    assert found(game, "bad_fight")[0][1].endswith("The estimate had predicted a win, against 100.")


def test_a_long_fight_is_cut_at_its_lull_and_a_changed_estimate_is_kept(game):
    marines = game.add("own", U.MARINE, 20, MIDDLE)
    game.play(8)
    for index, marine in enumerate(marines):
        values = {"ours": 9, "theirs": 9, "ours_left": 3 - index, "theirs_left": 0}
        game.journal.note(game.loop, "fight", "main", "", "", x=80, y=80, **values)
        game.kill([marine])
        game.play(160 if index == 7 else 96)
    first, second = review_of(game.read()).fights
    assert (first.tolls[1].value, second.tolls[1].value) == (400, 600)
    assert (first.forecast.wins, first.reversal.loop) == (True, first.start + 3 * 96)
    assert second.reversal is None


def test_dithering_tanks_are_a_finding(game):
    tank = game.add("own", U.SIEGETANK)
    for form, stay in [(U.SIEGETANKSIEGED, 200), (U.SIEGETANK, 80)] * 3:
        game.change(tank, type=form.value)
        game.play(stay)
    assert found(game, "dithering_tanks") == [
        ("0:09", "Tanks were sieged again within 5 s after 2 of 3 unsieges.")
    ]


def test_the_fight_that_lost_the_game_leads_and_not_the_mopping_up(game):
    game.supply_used, game.supply_cap = 60, 100
    game.play(TEN_SECONDS)
    skirmish(game, MIDDLE, 20, 1)
    game.supply_used = 12
    game.play(3 * TEN_SECONDS)
    game.kill(game.scvs + game.hall)
    game.play(8)
    game.finish(Result.Defeat)
    side = review_of(game.read()).loser_first[0]
    assert [each.kind for each in side.headlines] == ["bad_fight", "worker_losses", "base_lost"]


def test_the_planner_reaches_a_slow_opening_sooner_by_an_order_that_makes_it(game):
    for kind in U.SUPPLYDEPOT, U.BARRACKS, U.MARINE, U.MARINE:
        game.play(1200)
        game.add("own", kind)
    game.play(520)
    assert review_of(game.read()).sides[0].comparison is None
    game.play(80)
    game.add("own", U.MARINE)
    game.play(8)
    comparison = review_of(game.read()).sides[0].comparison
    assert comparison.goal == {
        U.SCV: 12,
        U.COMMANDCENTER: 1,
        U.SUPPLYDEPOT: 1,
        U.BARRACKS: 1,
        U.MARINE: 2,
    }
    assert all(comparison.order.totals()[item] >= count for item, count in comparison.goal.items())
    assert comparison.order.makespan_loops < 3000 < comparison.player_loop == 4808
    assert "s sooner than 3:34" in comparison.verdict
