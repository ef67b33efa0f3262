"""What each network's training supplies, and the loop that they share."""

import time
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from torch.utils.data import DataLoader, IterableDataset, default_collate

from training.reader.painter.chance import Chance
from training.reader.pictures import FIRST_SEED, stock, stored
from training.reader.untrained import Network

Example = dict[str, Any]  # the network's input comes first
Batch = dict[str, Any]
WARM_UP, DECAY = 60, 0.85  # steps, and the share of a run over which the rate falls to 0
CHECKPOINT = 200  # steps
REFINING = 0.3  # of the usual rates, for a network that starts from trained weights
BFLOAT16 = bool(torch.cpu.get_capabilities().get("avx512_bf16"))  # other CPUs only emulate it


class Task(ABC):
    network: Network
    steps: int  # by default
    batch: int
    steepest = 5.0  # the norm at which a gradient is clipped

    def stock(self, folder: Path, count: int) -> list[Any]:
        """What it learns from, made of `count` pictures and kept in the folder."""
        seeds = range(FIRST_SEED, FIRST_SEED + count)
        return stock(folder, "pictures", seeds, lambda seed: [stored(seed)])

    @abstractmethod
    def examples(self, stored: Any, chance: Chance) -> Iterator[Example]:
        """From one item of the stock."""

    @abstractmethod
    def losses(self, batch: Batch) -> dict[str, Tensor]:
        """They are summed."""

    def batches(self, examples: Iterator[Example]) -> Iterator[Batch]:
        """Each of examples of one shape."""
        waiting: dict[tuple[int, ...], list[Example]] = defaultdict(list)
        for example in examples:
            shape = next(iter(example.values())).shape
            waiting[shape].append(example)
            if len(waiting[shape]) == self.batch:
                yield default_collate(waiting.pop(shape))


@dataclass
class Feed(IterableDataset[Batch]):
    """A task's batches without end. A second process makes them while the first learns."""

    task: Task
    items: list[Any]
    seed: int

    def examples(self) -> Iterator[Example]:
        chance = Chance(self.seed)
        while True:
            for item in chance.sample(self.items, len(self.items)):
                yield from self.task.examples(item, chance)

    def __iter__(self) -> Iterator[Batch]:
        return self.task.batches(self.examples())


class Muon(torch.optim.Optimizer):
    """Momentum, orthogonalised by Newton–Schulz steps (Jordan et al., 2024).

    PyTorch's own takes no convolutions, and computes in bfloat16 on every CPU.
    """

    def __init__(self, parameters: Iterable[Tensor], rate: float, decay: float) -> None:
        super().__init__(parameters, {"lr": rate, "decay": decay})

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        for group in self.param_groups:
            for weight in group["params"]:
                momentum = self.state[weight].setdefault("momentum", torch.zeros_like(weight))
                momentum.lerp_(weight.grad, 0.1)
                x = weight.grad.lerp(momentum, 0.9).reshape(len(weight), -1)
                tall = x.shape[0] > x.shape[1]
                x = (x.T if tall else x) / (x.norm() + 1e-9)
                x = x.bfloat16() if BFLOAT16 else x
                for _ in range(4):
                    square = x @ x.T
                    factor = square.addmm(square, square, beta=-4.775, alpha=2.0315)
                    x = x.addmm(factor, x, beta=3.4445)
                weight.mul_(1 - group["lr"] * group["decay"])
                weight.sub_((x.T if tall else x).reshape(weight.shape), alpha=group["lr"])


def train(task: Task, items: list[Any], checkpoint: Path, steps: int) -> None:
    """Goes on from the checkpoint, if there is one, until `steps` are done in all."""
    network = task.network.to(memory_format=torch.channels_last)  # type: ignore[call-overload]
    hidden = [p for p in network.parameters() if p.dim() > 1 and min(len(p), p[0].numel()) >= 16]
    others = [p for p in network.parameters() if all(p is not h for h in hidden)]
    rates = [rate * (REFINING if network.trained else 1) for rate in (0.012, 0.004)]
    optimisers = (
        Muon(hidden, rates[0], 0.03),
        torch.optim.AdamW(others, rates[1], (0.9, 0.98), weight_decay=0),
    )
    parts, done = (network, *optimisers), 0
    if checkpoint.exists():
        done, *states = torch.load(checkpoint)
        for part, state in zip(parts, states, strict=True):
            part.load_state_dict(state)
    batches = iter(DataLoader(Feed(task, items, done), None, num_workers=1))
    totals = defaultdict[str, float](float)
    for step in range(done + 1, steps + 1):
        with torch.autocast("cpu", enabled=BFLOAT16):
            losses = task.losses(next(batches))
        network.zero_grad()
        torch.stack(list(losses.values())).sum().backward()  # type: ignore[no-untyped-call]
        nn.utils.clip_grad_norm_(network.parameters(), task.steepest)
        for optimiser, rate in zip(optimisers, rates, strict=True):
            optimiser.param_groups[0]["lr"] = rate * min(
                step / WARM_UP, 1, (1 - step / steps) / DECAY + 0.01
            )
            optimiser.step()
        for name, loss in losses.items():
            totals[name] += loss.item() / CHECKPOINT
        if step % CHECKPOINT == 0 or step == steps:
            torch.save(
                [step, *(part.state_dict() for part in parts)], checkpoint.with_suffix(".part")
            )
            checkpoint.with_suffix(".part").replace(checkpoint)
            figures = ", ".join(f"{name} {totals.pop(name):.4f}" for name in list(totals))
            print(
                f"{checkpoint.stem}, step {step}, {time.process_time():.0f} s: {figures}",
                flush=True,
            )
