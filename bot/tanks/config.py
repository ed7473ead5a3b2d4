"""The tank controller's tunables. Times are in loops and lengths in cells."""

from dataclasses import dataclass, fields

from bot.errors import InputError

_LARGEST = 100_000
_LONGEST_HOP = 13


@dataclass(frozen=True)
class TankConfig:
    # The six ideas. Each can be switched off, to measure what it is worth.
    one_volley: bool = True  # ignore what the army destroys in one volley
    delayed_unsiege: bool = True
    two_thresholds: bool = True
    follow_orders: bool = True  # march until battle is joined; on guard, hold a post
    cost_of_change: bool = True
    two_purposes: bool = True  # sieging for range is kept apart from sieging for damage

    # The need to siege is what it gains, as a multiple of what the change costs.
    siege_need: float = 1.0
    unsiege_need: float = 0.1
    unsiege_delay: int = 45
    lull: int = 112  # the delay after a battle, when more may be coming
    least_rest: int = 114  # from the end of an unsiege to the next order to siege
    urgent_need: float = 4.0  # from here up, `urgent_rest` is enough
    urgent_rest: int = 50
    longest_repayment: int = 200  # caps the least stay of a siege for damage

    # Cost and benefit.
    immobility_cost: float = 0.25  # of a loop spent morphing, in loops of mobile fire
    risk: float = 0.35  # the chance that the fight moves away, and the siege gains nothing
    unseen: float = 4.0  # enemies presumed in the fog for each one seen, before contact
    blocked: float = 0.5  # the share of mobile fire lost behind our own front line
    overrun_odds: float = 0.1  # melee life over our army's, at which a late siege is useless
    warning: int = 40  # be set this long before an approaching army is in range

    # Positions.
    spacing: float = 2.5  # between posts, so that one shell or bile hits one tank
    setback: float = 0.5  # of guard posts, behind the line
    high_ground_worth: float = 8.0  # how far from the ideal spot a cliff is worth going
    hop: float = 7.0  # how far past the front tank a leapfrogging one goes
    wary_odds: float = 0.35  # leapfrog near an army with this share of our own's hit points
    patience: int = 270  # with a post that yields no shot, or with covering others

    # The rest of the squad. It steps forward by itself to fight, so it waits behind the tanks.
    escort_setback: float = 3.0
    shelter: float = 6.0  # likewise, when facing guns with a tank's own range
    lookout_lead: float = 16.0  # on the march; 0 for no lookout
    picket_lead: float = 8.0  # on guard; 0 for none
    scan_worth: float = 250.0  # the least value of hidden targets that a scan is spent on

    def __post_init__(self) -> None:
        for field in fields(self):
            if not 0 <= getattr(self, field.name) <= _LARGEST:
                raise InputError(f"tanks.{field.name} must be from 0 to {_LARGEST:,}")
        if self.unsiege_need >= self.siege_need:
            raise InputError("tanks.unsiege_need must be below tanks.siege_need")
        if self.risk > 1 or self.blocked > 1:
            raise InputError("tanks.risk and tanks.blocked are shares, from 0 to 1")
        if not self.overrun_odds:
            raise InputError("tanks.overrun_odds must be above 0")
        if self.hop > _LONGEST_HOP:
            raise InputError(f"tanks.hop must be at most {_LONGEST_HOP}, a sieged tank's range")
