import pytest


def test_a_prediction_names_the_winner_and_survivors(holdfast):
    report = holdfast("fight", "20 Marines, 2 sieged_tanks", "10 lings", "--json").json
    assert report["winner"] == 1
    assert report["value_left"][1] == 0
    assert report["survivors"][0]["SIEGETANKSIEGED"] == 2
    assert "the first army wins" in holdfast("fight", "20 marines", "10 zerglings").out


@pytest.mark.parametrize("upgrades", ["infantry weapons 3", "combat shield, stim"])
def test_upgrades_turn_a_fight(holdfast, upgrades):
    plain = holdfast("fight", "10 marines", "11 marines", "--json")
    upgraded = holdfast("fight", f"10 marines, {upgrades}", "11 marines", "--json")
    assert (plain.json["winner"], upgraded.json["winner"]) == (2, 1)


def test_a_fight_is_played_the_same_for_one_seed(holdfast):
    command = "fight", "6 marines", "3 marines", "--play", "2", "--versus", "NOK AV", "--json"
    report = holdfast(*command).json
    assert (report["engine"], report["versus"], report["win_rate"]) == ("sandbox", "nok-av", 1)
    assert holdfast(*command).json == report


@pytest.mark.parametrize(
    ("arguments", "hint"),
    [
        (["5 marnes", "1 zealot"], "did you mean"),
        (["", "1 zealot"], "empty"),
        (["stimpack", "1 zealot"], "no units"),
        (["2 supply depots", "1 zealot"], "no part"),
        (["5000 marines", "1 zealot"], "at most"),
        (["500 marines", "1 zealot", "--play", "1"], "at most"),
        (["1 marine", "1 zealot", "--versus", "weakest"], "--play"),
        (["1 marine", "1 zealot", "--play", "1", "--versus", "weakst"], "weakest"),
    ],
)
def test_bad_input_is_named(holdfast, arguments, hint):
    result = holdfast("fight", *arguments)
    assert result.status == 2
    assert hint in result.err
