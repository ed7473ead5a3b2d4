"""Which mode a tank is in, whether the game changes its type id as a morph starts or as it ends."""

from dataclasses import dataclass

from sc2.ids.ability_id import AbilityId

SIEGE, UNSIEGE = AbilityId.SIEGEMODE_SIEGEMODE, AbilityId.UNSIEGE_UNSIEGE
SIEGE_LOOPS, UNSIEGE_LOOPS = 65, 57
RANDOM_DELAY = 8  # the game adds up to this to either
LATENCY = 12  # the longest that an order takes to show, in real time
MORPH_ORDERS = (SIEGE.value, UNSIEGE.value)


@dataclass(frozen=True)
class Morph:
    """A change of mode that has been ordered."""

    to_sieged: bool
    ordered: int

    @property
    def ability(self) -> AbilityId:
        return SIEGE if self.to_sieged else UNSIEGE

    def is_over(self, loop: int, shown_sieged: bool, order: int) -> bool:
        """Done, or so long overdue that the order must have been refused."""
        if order in MORPH_ORDERS:
            return False
        least = SIEGE_LOOPS if self.to_sieged else UNSIEGE_LOOPS
        if shown_sieged == self.to_sieged:
            return loop >= self.ordered + least
        return loop >= self.ordered + least + RANDOM_DELAY + LATENCY

    def seems_lost(self, loop: int, shown_sieged: bool, order: int) -> bool:
        """Nothing shows that it began. To order it again does no harm if it did."""
        unchanged = shown_sieged != self.to_sieged and order not in MORPH_ORDERS
        return unchanged and LATENCY <= loop - self.ordered < 2 * LATENCY
