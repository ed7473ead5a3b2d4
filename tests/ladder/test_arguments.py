import pytest

from ladder.arguments import Invitation


def test_the_ladders_arguments_survive_a_round_trip():
    invitation = Invitation("127.0.0.1", 10001, 10001, "some-id", realtime=True)
    assert Invitation.parse(invitation.arguments()) == invitation


def test_unknown_arguments_are_ignored():
    typed = "--ComputerOpponent 1 --GamePort 5 --Real --ComputerRace Zerg --OpponentId"
    assert Invitation.parse(typed.split()) == Invitation("127.0.0.1", 5, None, "unknown")


@pytest.mark.parametrize(
    ("flag", "realtime"),
    [("", False), ("--RealTime", True), ("--RealTime True", True), ("--RealTime False", False)],
)
def test_real_time(flag, realtime):
    assert Invitation.parse([*flag.split(), "--GamePort", "5"]).realtime == realtime
