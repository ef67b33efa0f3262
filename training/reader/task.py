"""What each network's training supplies."""

from collections.abc import Callable, Iterator
from dataclasses import KW_ONLY, dataclass
from typing import Any

from torch import Tensor

from training.reader.painter.chance import Chance
from training.reader.painter.scene import Scene
from training.reader.untrained import Network

Example = dict[str, Any]  # arrays and numbers
Batch = dict[str, Tensor]
Examples = Callable[[Scene, Chance], Iterator[Example]]


@dataclass(frozen=True)
class Task:
    untrained: Callable[[], Network]
    examples: Examples | None  # from a painted screen; None if it learns from the other networks
    losses: Callable[[Network, Batch], dict[str, Tensor]]  # they are summed
    augmented: Callable[[Batch], Batch] = dict  # as the network takes it
    _: KW_ONLY
    steps: int  # by default
    batch: int  # on a CPU
    # Of the usual rates, if it starts trained on a CPU. Small batches undo what large ones learnt:
    # at 0.15, the finder's loss on pieces nearly doubled.
    refining: float = 0.025
    # If it takes lessons: its outputs, each scaled by how much it matters that they stay the same.
    answers: Callable[[Network, Batch], list[Tensor]] | None = None
    game: str | None = None  # the only one that it learns from
    steepest: float = 5  # the norm at which a gradient is clipped
