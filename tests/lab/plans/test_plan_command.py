import json
from xml.etree import ElementTree

import pytest

QUICK = ("--actions", 100_000)


def items(outcome):
    return [step["item"] for step in outcome.json["order"]]


def timed(holdfast, tmp_path, text, *options):
    (tmp_path / "order.txt").write_text(text, newline="")
    return holdfast("plan", "--order", "order.txt", "--json", *options)


def test_a_plan_has_the_contracts_keys_and_reaches_the_goal(holdfast):
    outcome = holdfast("plan", "25 Marines, stim", "--budget-ms", 20, "--json")
    assert (items(outcome).count("MARINE"), items(outcome).count("STIMPACK")) == (25, 1)
    assert outcome.json["makespan_seconds"] == max(
        step["finish_loop"] / 22.4 for step in outcome.json["order"]
    )
    assert outcome.json["actions_simulated"] > 0
    assert outcome.json["search_seconds"] >= 0.02


@pytest.mark.parametrize("form", [("--json",), ("--timeline",), ()])
def test_what_it_prints_can_be_timed_again(holdfast, tmp_path, form):
    goal = ("plan", "25 marines, stim", *QUICK)
    expected = holdfast(*goal, "--json").json
    again = timed(holdfast, tmp_path, holdfast(*goal, *form).out).json
    assert (again["order"], again["gas_orders"]) == (expected["order"], expected["gas_orders"])


@pytest.mark.parametrize(
    "text",
    [
        "SCV SCV SUPPLYDEPOT SCV SCV BARRACKS MARINE MARINE",
        "\ufeff2 scvs, depot; scv x2\r\n\r\nrax # the wall\r\n2 marines",
        "14 Supply Depot\n16 Barracks\n16 Marine x2",
        "My build\nSupply,Time,Item\n14,0:17,Depot\n,,\n16,0:40,Barracks\n16,1:30,Marine x2\n",
        "1. scv\n2. scv\n3. depot\n- 2 scv\n- barracks -> marine -> marine",
        json.dumps("scv scv depot scv scv rax marine marine".split()),  # noqa: SIM905
    ],
)
def test_an_order_is_read_however_it_is_written(holdfast, tmp_path, text):
    expected = ["SCV", "SCV", "SUPPLYDEPOT", "SCV", "SCV", "BARRACKS", "MARINE", "MARINE"]
    assert items(timed(holdfast, tmp_path, text)) == expected


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("depot\nmarine", "line 2: Marine can never start: it needs a Barracks"),
        ("14,NaN,Depot\n16,0:40,SCV", "line 1: unknown"),
        ("4 scvs", "needs a Supply Depot"),
        ("3 refineries", "another Command Center"),
        ("depot\nbaracks", "did you mean"),
        ("\n# nothing\n", "lists no items"),
        ('{"order": 3}', "not JSON"),
        ("scv\n" * 60_000, "larger than"),
    ],
    ids=range(8),
)
def test_a_bad_order_is_refused_with_its_cause(holdfast, tmp_path, text, reason):
    outcome = timed(holdfast, tmp_path, text)
    assert (outcome.status, outcome.out) == (2, "")
    assert reason in outcome.err


def test_an_order_is_checked_against_a_goal(holdfast, tmp_path):
    outcome = timed(holdfast, tmp_path, "depot, rax, marine", "3 marines")
    assert outcome.status == 1
    assert "Marine x2" in outcome.err


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        (["189 marines"], "201 supply"),
        (["2 zealots"], "Protoss"),
        (["stim", "--rules", "simple"], "simple rules have no Stimpack"),
        (["reactor"], "whose"),
        (["40 barracks"], "at most 31"),
        (["marine", "--by", "soon"], "not a time"),
        (["marines", "--by", "5:00", "--search", "dfbb"], "makespans"),
        (["marine", "--search", "dfbb", "--workers", 2], "one worker"),
        ([], "give a goal"),
    ],
)
def test_an_impossible_request_is_refused_with_the_reason(holdfast, arguments, reason):
    outcome = holdfast("plan", *arguments)
    assert outcome.status == 2
    assert reason in outcome.err


def test_a_goal_that_is_already_met_is_an_empty_plan(holdfast):
    document = holdfast("plan", "12 scvs", "--json").json
    assert (document["order"], document["makespan_seconds"]) == ([], 0)


def test_a_deadline_gives_the_most_army_within_the_counts(holdfast):
    document = holdfast("plan", "marines, 1 tank", "--by", "4:00", "--json", *QUICK).json
    assert document["army"]["MARINE"] > 20
    assert document["army"].get("SIEGETANK", 0) <= 1
    assert document["makespan_seconds"] <= 240


def test_the_minigame_needs_no_goal(holdfast):
    document = holdfast("plan", "--rules", "buildmarines", "--actions", 5_000_000, "--json").json
    assert (document["deadline_loop"], document["score"] >= 139) == (14_400, True)


def test_the_timeline_has_a_bar_for_each_item_and_keeps_text_as_text(holdfast, tmp_path):
    (tmp_path / "<a&b>.txt").write_text("depot, rax, 2 marines")
    holdfast("plan", "--order", "<a&b>.txt", "--svg", "plan.svg")
    picture = ElementTree.parse(tmp_path / "plan.svg")
    assert len(picture.findall("{*}rect/{*}title")) == 4
    assert picture.find("{*}text").text.startswith("<a&b>.txt")


def test_the_sandbox_plays_a_plan_within_three_percent(holdfast):
    document = holdfast("plan", "2 marauders, orbital", "--verify", "--json", *QUICK).json
    assert document["played_seconds"] == pytest.approx(document["makespan_seconds"], rel=0.03)
    assert document["played_army"] == {"MARAUDER": 2}
