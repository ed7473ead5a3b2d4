"""The planner's tunables. Worths are in minerals of army that is finished at the horizon."""

from dataclasses import dataclass, fields

from bot.errors import InputError

_RANGES = {
    "actions_per_loop": (1, 1_000_000),
    "horizon_seconds": (30, 900),
    "tree_nodes": (100, 10_000_000),
    "tree_share": (0, 1),
    "by_supply": (0, 1),
    "losses_per_minute": (1, 1000),
    "opening_effort": (1, 100),
    "mining_rate": (10, 200),
    "wanted_per_minute": (0.01, 1000),
}
_ANY = (0, 1_000_000)


@dataclass(frozen=True)
class PlannerConfig:
    actions_per_loop: int = 450  # the search's budget, in simulated actions for each game loop
    horizon_seconds: float = 240.0
    observe_every_loops: int = 24
    tree_nodes: int = 20_000
    exploration: float = 0.2
    tree_share: float = 0.1  # of the budget; the rest polishes
    guided: bool = False  # whether the learned policy guides the tree
    mining_rate: float = 60.0  # minerals a minute for a worker, net of transfers and errands
    supply_margin_seconds: float = 7.0
    spare_supply: int = 1

    losses_per_minute: float = 120.0  # supply that fighting is expected to free at the limit
    opening_effort: float = 3.0  # times the budget, in the first minute

    earliness_per_minute: float = 0.9  # what a unit gains by being a minute earlier
    by_supply: float = 0.65  # how far a unit's worth goes by its supply rather than by its price
    surplus_worth: float = 0.7  # what a unit beyond its share of the mix keeps
    bank_worth: float = 0.7
    income_minutes: float = 7.0  # the worth of a mineral a minute after the horizon
    capacity_minutes: float = 1.3  # and of the buildings to spend it
    gas_order_cost: float = 150.0  # keeps workers from shuttling on and off gas
    wanted_per_minute: float = 1.6  # the cost of lacking a wanted item, as a share of its price
    upgrade_per_minute: float = 4.0  # for an upgrade, which the whole army lacks
    urgent_per_minute: float = 30.0
    threat_per_minute: float = 8.0  # and of lacking army once the enemy can arrive
    promise_per_minute: float = 450.0  # the cost of putting off a structure that is about to start

    def __post_init__(self) -> None:
        for field in fields(self):
            least, most = _RANGES.get(field.name, _ANY)
            if not least <= getattr(self, field.name) <= most:
                raise InputError(f"planner.{field.name} must be from {least:,} to {most:,}")
