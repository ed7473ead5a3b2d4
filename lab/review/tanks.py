"""When each tank stood sieged, and when it changed its mind."""

from dataclasses import dataclass
from itertools import pairwise

from sc2.ids.unit_typeid import UnitTypeId as U

from lab.review.timeline import Player

FLIP_FLOP_LOOPS = 112
_SIEGED = U.SIEGETANKSIEGED.value


@dataclass(frozen=True)
class Tank:
    number: int
    born: int
    ended: int
    killed: bool
    sieges: tuple[tuple[int, int], ...]  # from the end of a siege to the end of the unsiege
    unsieges: int

    @property
    def flip_flops(self) -> list[int]:
        """The ends of the unsieges within five seconds of which the tank stood sieged again."""
        return [
            unsieged
            for (_, unsieged), (sieged, _) in pairwise(self.sieges)
            if sieged - unsieged <= FLIP_FLOP_LOOPS
        ]


def tanks_of(player: Player, game_loops: int) -> list[Tank]:
    """None for a player in the fog, whose tanks change mode unseen."""
    tanks = []
    for life in () if player.fogged else player.lives:
        stays = life.stays(game_loops)
        if stays and life.kind.id in (U.SIEGETANK.value, _SIEGED):
            sieges = tuple((start, end) for start, end, form in stays if form.id == _SIEGED)
            unsieges = len(sieges) - (stays[-1][2].id == _SIEGED)
            born, ended = stays[0][0], stays[-1][1]
            tanks.append(Tank(life.number, born, ended, bool(life.killed_at), sieges, unsieges))
    return tanks
