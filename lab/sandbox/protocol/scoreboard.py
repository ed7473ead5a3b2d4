"""A player's score, as the protocol gives it."""

from s2clientprotocol import score_pb2

from bot.rules.clock import LOOPS_PER_NORMAL_SECOND, LOOPS_PER_SECOND
from lab.sandbox.engine.simulation import INCOME_SAMPLE_LOOPS, Simulation

RATE_SAMPLES = 3
_PER_MINUTE = 60 * LOOPS_PER_SECOND / (RATE_SAMPLES * INCOME_SAMPLE_LOOPS)
_NEVER_SENT = ("current_apm", "current_effective_apm")


def _blank() -> score_pb2.Score:
    score = score_pb2.Score(score_type=score_pb2.Score.Melee)
    for field in score.score_details.DESCRIPTOR.fields:
        if field.message_type:
            for part in field.message_type.fields:
                setattr(getattr(score.score_details, field.name), part.name, 0)
        elif field.name not in _NEVER_SENT:
            setattr(score.score_details, field.name, 0)
    return score


class Scoreboard:
    def __init__(self, simulation: Simulation, owner: int) -> None:
        self._simulation, self._owner = simulation, owner
        self._score = _blank()
        self._written: dict[tuple[str, str], int] = {}
        self._holdings = 0

    def current(self) -> score_pb2.Score:
        game, details = self._simulation.game, self._score.score_details
        player, tally = game.players[self._owner], game.sides[self._owner].tally
        if dict(tally) != self._written:
            self._written = dict(tally)
            for (name, category), value in tally.items():
                setattr(getattr(details, name) if category else details, category or name, value)
            self._holdings = sum(v for (name, _), v in tally.items() if name.startswith("used_"))
        samples = self._simulation.collected[-RATE_SAMPLES - 1 :]
        (old_minerals, old_gas), (minerals, gas) = samples[0][self._owner], samples[-1][self._owner]
        details.collection_rate_minerals = int((minerals - old_minerals) * _PER_MINUTE)
        details.collection_rate_vespene = int((gas - old_gas) * _PER_MINUTE)
        details.collected_minerals = player.collected_minerals
        details.collected_vespene = player.collected_gas
        details.spent_minerals = tally["spent_minerals", ""] + int(player.repair_minerals)
        details.spent_vespene = tally["spent_vespene", ""] + int(player.repair_gas)
        details.idle_worker_time = player.idle_worker_loops / LOOPS_PER_NORMAL_SECOND
        details.idle_production_time = player.idle_production_loops / LOOPS_PER_NORMAL_SECOND
        details.food_used.army, details.food_used.economy = (
            player.supply_army,
            player.supply_workers,
        )
        dealt, taken, healed = (
            details.total_damage_dealt,
            details.total_damage_taken,
            details.total_healed,
        )
        dealt.life, dealt.shields = player.life_dealt, player.shields_dealt
        taken.life, taken.shields = player.life_taken, player.shields_taken
        healed.life, healed.shields = player.life_healed, player.shields_healed
        self._score.score = int(self._holdings + player.minerals + player.gas)
        return self._score
