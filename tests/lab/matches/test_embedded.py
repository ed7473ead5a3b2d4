import asyncio

import pytest
from sc2.bot_ai import BotAI
from sc2.data import Race, Result

from lab.matches import host
from lab.matches.embedded import play_bots
from ladder.errors import RunError

pytestmark = pytest.mark.usefixtures("kernels")


class Scripted(BotAI):
    def __init__(self, at_step_three=None):
        self.act = at_step_three

    async def on_step(self, iteration):
        if iteration == 3 and self.act:
            await self.act(self)


async def fail(bot):
    raise LookupError("from a bot")


def test_the_time_limit_is_a_tie():
    bot = Scripted()
    outcome = play_bots(bot, Race.Zerg, seconds=2)
    assert (outcome.result, bot.enemy_race) == (Result.Tie, Race.Zerg)
    assert 44 < outcome.game_loops <= 48


def test_the_side_that_leaves_loses():
    def quitter():
        return Scripted(lambda bot: bot.client.leave())

    assert play_bots(quitter(), Scripted()).result == Result.Defeat
    assert play_bots(Scripted(), quitter()).result == Result.Victory


@pytest.mark.parametrize("acts", [(fail, None), (None, fail)])
def test_an_exception_in_either_bot_is_raised(acts):
    with pytest.raises(LookupError, match="from a bot"):
        play_bots(*map(Scripted, acts))


def test_a_failure_in_on_start_is_not_taken_for_a_defeat():
    class Stillborn(Scripted):
        on_start = fail

    with pytest.raises(RunError, match="Stillborn failed in on_start"):
        play_bots(Stillborn())


def test_a_game_that_stands_still_is_stopped(monkeypatch):
    monkeypatch.setattr(host, "STALL_SECONDS", 0.3)
    with pytest.raises(RunError, match="hung at loop"):
        play_bots(Scripted(), Scripted(lambda bot: asyncio.Event().wait()))
