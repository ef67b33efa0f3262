"""Bit counts and random numbers for kernels. Mixing uint64 with int64 gives float64: cast first."""

import numpy as np
from numpy.typing import NDArray

from gridsight.solver.compiled import step

ZERO = np.uint64(0)
ONE = np.uint64(1)


@step
def popcount(bits: np.uint64) -> int:
    count = 0
    while bits:  # compiles to one instruction where the CPU has it
        bits &= bits - ONE
        count += 1
    return count


@step
def lowest(bits: np.uint64) -> int:
    """The index of the lowest set bit; 64 if there is none."""
    return popcount(~bits & (bits - ONE))


@step
def mixed(bits: np.uint64) -> np.uint64:
    """A hash in which every bit depends on every other (SplitMix64's finaliser)."""
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


@step
def below(stream: NDArray[np.uint64], limit: int) -> int:
    """The stream's next number from 0 to limit − 1."""
    stream[0] += np.uint64(0x9E3779B97F4A7C15)
    return int(np.int64(((mixed(stream[0]) >> np.uint64(32)) * np.uint64(limit)) >> np.uint64(32)))


def random_stream(seed: int, index: int = 0) -> NDArray[np.uint64]:
    """The state of one thread's random numbers, padded so that no two share a cache line."""
    words = np.random.SeedSequence([seed % 2**64, index]).generate_state(16, np.uint64)
    return np.asarray(words, np.uint64)
