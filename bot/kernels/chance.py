"""Random numbers that are the same in every kernel mode and on every machine."""

import numpy as np

from bot.kernels import Ints, helper

_MASK = 0xFFFFFFFF


def generator(*seed: int) -> Ints:
    """The state that the other functions here advance."""
    words = [part & _MASK for part in seed]
    return np.random.SeedSequence(words).generate_state(1).astype(np.int64) | 1


@helper
def bits(rng: Ints) -> int:
    """Xorshift32, kept inside 64 signed bits so that plain Python does not overflow."""
    state = rng[0]
    state ^= (state << 13) & _MASK
    state ^= state >> 17
    state ^= (state << 5) & _MASK
    rng[0] = state
    return state


@helper
def below(rng: Ints, limit: int) -> int:
    return (bits(rng) * limit) >> 32


@helper
def uniform(rng: Ints) -> float:
    return bits(rng) / (_MASK + 1.0)
