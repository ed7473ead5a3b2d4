"""What went wrong for a player, in plain words, the costliest first."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from bot.rules.clock import LOOPS_PER_SECOND, loops
from bot.rules.facts import Role
from bot.rules.tech import SUPPLY_LIMIT
from lab.review import professionals
from lab.review.builds import Step, label
from lab.review.fights import Fight
from lab.review.places import Gazetteer
from lab.review.production import idle_slots
from lab.review.tanks import Tank
from lab.review.timeline import Player, Point, Timeline

KINDS = {
    "supply_block": "Supply block",
    "idle_production": "Idle production",
    "unspent_money": "Unspent money",
    "worker_losses": "Worker losses",
    "bad_fight": "Bad fight",
    "base_lost": "Base lost",
    "dithering_tanks": "Dithering tanks",
    "few_workers": "Few workers",
}
_SHORTEST_BLOCK = 12  # seconds
_SHORTEST_IDLENESS = 30
_SHORTEST_HOARD = 45
_BRIDGED_SECONDS = 8  # a stretch goes on through a break this short
_LONGEST_BUILD = loops(45)  # a unit begun this near the end never shows
_SPENDABLE = 100  # a full supply with less in the bank held nothing up
_HOARD, _HOARD_SECONDS = 800, 40  # a bank above both this sum and this much income
_NEARLY_MAXED = SUPPLY_LIMIT - 10
_DELAYED = 0.4  # what money spent late costs, against money lost
_RAID_LOOPS = loops(20)
_FEWEST_WORKERS = 3
_WORKER_COST = 130  # its price, and what it mines until it is replaced
_BASE_COST = 700  # likewise
_BAD_RATIO, _BAD_MARGIN = 1.3, 250
_FLIP_FLOP_COST = 80
_WORKER_CHECK, _WORKER_SHARE = loops(360), 0.75
_WORKER_INCOME = 57  # a minute
_LEAST_INCOME = 12 * _WORKER_INCOME


@dataclass(frozen=True)
class Finding:
    kind: str
    start: int
    end: int
    text: str
    cost: float  # a rough price in resources
    place: Point | None = None
    weight: float = 0.0  # the cost in seconds of income, which makes times comparable


@dataclass(frozen=True)
class Evidence:
    timeline: Timeline
    player: Player
    steps: list[Step]
    tanks: list[Tank]
    fights: list[Fight]

    @cached_property
    def gazetteer(self) -> Gazetteer:
        return Gazetteer(self.timeline, self.player)

    @property
    def seconds(self) -> np.ndarray:
        """The loop of each whole second."""
        return np.arange(0, self.timeline.game_loops + 1, LOOPS_PER_SECOND)


def findings_of(evidence: Evidence) -> list[Finding]:
    searches = [_worker_losses, _bad_fights, _bases_lost]
    if not evidence.player.fogged:
        searches += [_supply_blocks, _idle_production, _unspent_money, _dithering, _few_workers]
    found = (_weighed(each, evidence.player) for search in searches for each in search(evidence))
    return sorted(found, key=lambda finding: -finding.weight)


def headlines(findings: list[Finding], count: int) -> list[Finding]:
    """The weightiest few, with at most two of a kind, so that one trouble hides no other."""
    chosen: list[Finding] = []
    for finding in findings:
        if sum(other.kind == finding.kind for other in chosen) < 2:
            chosen.append(finding)
    return chosen[:count]


def _weighed(finding: Finding, player: Player) -> Finding:
    """Early costs count for more, and what befalls a player who has already collapsed for less."""
    past = player.samples[: max(player.samples["loop"].searchsorted(finding.start), 1)]
    mined = past["workers"].max() * _WORKER_INCOME if player.fogged else past["income"].max()
    standing = (past["supply"][-1] + 1) / (past["supply"].max() + 1)
    weight = 60 * finding.cost / max(mined, _LEAST_INCOME) * standing**2
    return replace(finding, weight=float(weight))


def _stretches(holds: np.ndarray, shortest: int, bridged: int = _BRIDGED_SECONDS) -> list[slice]:
    """The runs of seconds in which something holds."""
    seconds = np.flatnonzero(holds)
    runs = np.split(seconds, np.flatnonzero(np.diff(seconds) > bridged + 1) + 1)
    return [slice(int(run[0]), int(run[-1]) + 1) for run in runs if len(run) >= shortest]


def _over(run: slice, kind: str, text: str, cost: float) -> Finding:
    return Finding(kind, loops(run.start), loops(run.stop - 1), text, float(cost))


def _length(run: slice) -> str:
    seconds = run.stop - run.start
    return f"{seconds} s" if seconds < 100 else f"{seconds // 60} min {seconds % 60} s"


def _blocked(samples: np.ndarray) -> np.ndarray:
    return (samples["supply"] + 1 > samples["supply_cap"]) & (samples["supply_cap"] < SUPPLY_LIMIT)


def _supply_blocks(evidence: Evidence) -> Iterator[Finding]:
    samples = evidence.player.sampled(evidence.seconds)
    held_up = _blocked(samples) & (samples["bank"] >= _SPENDABLE)
    for run in _stretches(held_up, _SHORTEST_BLOCK, bridged=1):
        cap, bank = samples["supply_cap"][run.start], samples["bank"][run].max()
        text = (
            f"Supply blocked at {cap:.0f} for {_length(run)}, with up to {bank:,.0f} in the bank."
        )
        yield _over(run, "supply_block", text, samples["income"][run].sum() / 60 * _DELAYED)


def _idle_production(evidence: Evidence) -> Iterator[Finding]:
    seconds = evidence.seconds
    samples = evidence.player.sampled(seconds)
    free = ~_blocked(samples) & (samples["supply"] < _NEARLY_MAXED)
    free &= seconds < evidence.timeline.game_loops - _LONGEST_BUILD
    for line, idle in idle_slots(evidence.player, evidence.steps, seconds):
        wasted = idle * (free & (samples["bank"] >= line.cheapest))
        for run in _stretches(wasted > 0, _SHORTEST_IDLENESS):
            slots, bank = round(idle[run].mean()), samples["bank"][run].mean()
            extent = f" ({slots} slots on average)" if slots > 1 else ""
            text = (
                f"{line.name} production stood idle for {_length(run)}{extent}, "
                f"with about {round(bank, -1):,.0f} in the bank."
            )
            unmade = min(wasted[run].sum() * line.spends, bank)
            yield _over(run, "idle_production", text, unmade * _DELAYED)


def _unspent_money(evidence: Evidence) -> Iterator[Finding]:
    samples = evidence.player.sampled(evidence.seconds)
    ample = np.maximum(samples["income"] / 60 * _HOARD_SECONDS, _HOARD)
    hoarding = (samples["bank"] > ample) & (samples["supply"] < _NEARLY_MAXED)
    for run in _stretches(hoarding, _SHORTEST_HOARD):
        bank = samples["bank"][run]
        text = (
            f"Left about {round(bank.mean(), -2):,.0f} unspent for {_length(run)}, "
            f"peaking at {bank.max():,.0f}."
        )
        yield _over(run, "unspent_money", text, bank.mean() * _DELAYED)


def _killed(player: Player, role: Role) -> list[tuple[int, Point, str]]:
    return sorted(
        (life.ended, life.killed_at, label(life.kind))
        for life in player.lives
        if life.killed_at and life.ended and life.done is not None and life.kind.role == role
    )


def _worker_losses(evidence: Evidence) -> Iterator[Finding]:
    dead = _killed(evidence.player, Role.WORKER)
    pauses = np.flatnonzero(np.diff([loop for loop, _, _ in dead]) > _RAID_LOOPS) + 1
    for raid in np.split(np.arange(len(dead)), pauses):
        if len(raid) >= _FEWEST_WORKERS:
            start, end, place = dead[raid[0]][0], dead[raid[-1]][0], dead[raid[len(raid) // 2]][1]
            text = f"Lost {len(raid)} workers {evidence.gazetteer.describe(place, end)}."
            yield Finding("worker_losses", start, end, text, len(raid) * _WORKER_COST, place)


def _bases_lost(evidence: Evidence) -> Iterator[Finding]:
    for loop, place, name in _killed(evidence.player, Role.TOWN_HALL):
        text = f"Lost the {name} {evidence.gazetteer.describe(place, loop)}."
        yield Finding("base_lost", loop, loop, text, _BASE_COST, place)


def _bad_fights(evidence: Evidence) -> Iterator[Finding]:
    rival = evidence.timeline.rival(evidence.player)
    for fight in evidence.fights:
        lost, killed = fight.tolls[evidence.player.id].army_value, fight.tolls[rival.id].value
        if lost >= max(killed * _BAD_RATIO, killed + _BAD_MARGIN):
            where = evidence.gazetteer.describe(fight.place, fight.end)
            text = f"Lost {lost:,} of army and killed {killed:,}, {where}."
            if fight.forecast and evidence.player.id == evidence.timeline.recorded_by:
                outcome, seen = "win" if fight.forecast.wins else "loss", fight.forecast.before[1]
                text += f" The estimate had predicted a {outcome}, against {seen:,.0f}."
            yield Finding("bad_fight", fight.start, fight.end, text, lost - killed, fight.place)


def _dithering(evidence: Evidence) -> Iterator[Finding]:
    flips = sorted(loop for tank in evidence.tanks for loop in tank.flip_flops)
    if len(flips) > 1:
        unsieges = sum(tank.unsieges for tank in evidence.tanks)
        text = f"Tanks were sieged again within 5 s after {len(flips)} of {unsieges} unsieges."
        yield Finding("dithering_tanks", flips[0], flips[-1], text, len(flips) * _FLIP_FLOP_COST)


def _few_workers(evidence: Evidence) -> Iterator[Finding]:
    """Only workers never made: those that died are another finding."""
    player, table = evidence.player, professionals.medians(evidence.player.race)
    if evidence.timeline.game_loops < _WORKER_CHECK or _WORKER_CHECK not in table["loop"]:
        return
    usual = table["workers"][table["loop"].index(_WORKER_CHECK)]
    had = int(player.sample(_WORKER_CHECK)["workers"])
    made = had + sum(loop <= _WORKER_CHECK for loop, _, _ in _killed(player, Role.WORKER))
    if made < usual * _WORKER_SHARE:
        text = f"Had {had} workers, where the median professional has {usual}."
        cost = (usual - made) * _WORKER_COST * _DELAYED
        yield Finding("few_workers", _WORKER_CHECK, _WORKER_CHECK, text, cost)
