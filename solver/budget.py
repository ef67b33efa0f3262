"""What a solver may spend, and its threads. Importing this does not import Numba.

Each game's solver module has `solve(state, budget) -> Plan`, safe to call from many threads.
"""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from threading import Event
from typing import TypeVar

T = TypeVar("T")


def cores() -> int:
    """The cores that this process may use."""
    affinity = getattr(os, "sched_getaffinity", None)
    return len(affinity(0)) if affinity else os.cpu_count() or 1


@dataclass(frozen=True)
class Budget:
    seconds: float  # thinking time; compiling and loading do not count
    threads: int = field(default_factory=cores)
    seed: int = 0
    stop: Event = field(default_factory=Event)  # once set, return the best plan so far
    progress: Callable[[int], None] | None = None  # told the points of each better plan


def on_threads(work: Callable[[int], T], threads: int) -> list[T]:
    """Run work(0) ... work(threads − 1) at once. Kernels release the GIL, so they scale."""
    if threads == 1:
        return [work(0)]
    with ThreadPoolExecutor(threads - 1) as pool:
        others = [pool.submit(work, index) for index in range(1, threads)]
        return [work(0), *(other.result() for other in others)]
