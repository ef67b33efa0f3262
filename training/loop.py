"""The one training loop of the solvers: play a round, remember it, and descend with AdamW."""

import argparse
import math
import sys
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from gridsight.engine.errors import GridsightError
from gridsight.solver.weights import Arrays, Layout, aligned, command_of, load, save

Samples = dict[str, NDArray[Any]]  # arrays of one length: an entry of each makes a sample
Tensors = dict[str, Tensor]
WARM_UP = 20  # rounds
CHECKPOINTS = 20  # in a run


class Trainer(ABC):
    """All that is one network's own: its self-play, its layers and its loss."""

    file: Path  # the shipped weights
    layout: Layout
    rounds: int  # by default
    batch = 512  # samples
    batches = 5  # after each round
    memory = 0.25  # the share of all samples so far, the latest, that batches are drawn from
    rate = 2e-3  # at its highest; it then falls in a straight line
    decay = 0.0
    epsilon = 1e-8
    overrides: ClassVar[Mapping[str, Mapping[str, float]]] = {}  # an array's own AdamW settings

    @abstractmethod
    def first_weights(self, rng: np.random.Generator) -> Arrays:
        """Those of an untrained network."""

    @abstractmethod
    def play(self, weights: Arrays, rng: np.random.Generator) -> Samples:
        """One round of self-play by the solver's kernels."""

    @abstractmethod
    def forward(self, weights: Tensors, batch: Tensors) -> Tensor:
        """The network's outputs."""

    @abstractmethod
    def kernel_forward(self, weights: Arrays, samples: Samples) -> NDArray[Any]:
        """The same outputs by the solver's kernel, for the test that the two agree."""

    @abstractmethod
    def loss(self, weights: Tensors, batch: Tensors) -> Tensor:
        """The mean over a batch."""

    def progress(self, samples: Samples) -> str:
        """A few figures of a round, for the log."""
        return ""


def tensors(arrays: Mapping[str, NDArray[Any]]) -> Tensors:
    """They share the arrays' memory, so the kernels see each step of the optimiser."""
    return {name: torch.from_numpy(array) for name, array in arrays.items()}


class ReplayBuffer:
    def __init__(self, like: Samples, rounds: int) -> None:
        self.capacity, self.count = rounds * len(next(iter(like.values()))), 0
        self.arrays = {
            name: np.zeros((self.capacity, *array.shape[1:]), array.dtype)
            for name, array in like.items()
        }

    def add(self, samples: Samples) -> None:
        places = self.count + np.arange(len(next(iter(samples.values()))))
        for name, array in samples.items():
            self.arrays[name][places % self.capacity] = array
        self.count += len(places)

    def draw(self, size: int, share: float, rng: np.random.Generator) -> Samples:
        window = min(self.capacity, self.count, max(size, int(share * self.count)))
        places = rng.integers(self.count - window, self.count, size) % self.capacity
        return {name: array[places] for name, array in self.arrays.items()}


def train(
    trainer: Trainer, weights: Arrays, rounds: int, rng: np.random.Generator
) -> Iterator[tuple[Samples, float]]:
    """Change `weights` in place, and yield each round's samples and last loss."""
    parameters = {name: tensor.requires_grad_() for name, tensor in tensors(weights).items()}
    groups = [{"params": [p], **trainer.overrides.get(name, {})} for name, p in parameters.items()]
    optimiser = torch.optim.AdamW(
        groups, trainer.rate, eps=trainer.epsilon, weight_decay=trainer.decay, fused=True
    )
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda done: min((done + 1) / WARM_UP, 1 - done / rounds)
    )
    buffer = None
    for _ in range(rounds):
        samples = trainer.play(weights, rng)
        buffer = buffer or ReplayBuffer(samples, math.ceil(rounds * trainer.memory))
        buffer.add(samples)
        for _ in range(trainer.batches):
            optimiser.zero_grad()
            batch = tensors(buffer.draw(trainer.batch, trainer.memory, rng))
            loss = trainer.loss(parameters, batch)
            loss.backward()
            optimiser.step()
        schedule.step()
        yield samples, loss.item()


def arguments(module: str, names: list[str], words: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(f"python -m {module}", description="Train by self-play.")
    parser.add_argument("network", choices=names)
    parser.add_argument("--rounds", type=int, help="by default, the trainer's own number")
    parser.add_argument("--seed", type=int, default=1000)
    parser.add_argument("--start", type=Path, help="a weight file to go on from")
    parser.add_argument("--out", type=Path, help="by default, out/NETWORK.npz")
    parser.add_argument("--ship", action="store_true", help="replace the solver's weights at last")
    args = parser.parse_args(words)
    if args.rounds is not None and args.rounds < 1:
        parser.error("give --rounds as 1 or more")
    return args


def main(
    module: str, trainers: Mapping[str, Callable[[], Trainer]], words: list[str] | None = None
) -> None:
    """The command line of `python -m MODULE`."""
    args = arguments(module, list(trainers), sys.argv[1:] if words is None else words)
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)  # Adam's averages for rare inputs would go subnormal, and slow
    trainer, rng = trainers[args.network](), np.random.default_rng(args.seed)
    rounds, out = args.rounds or trainer.rounds, args.out or Path("out", f"{args.network}.npz")
    command = f"python -m {module} {args.network} --rounds {rounds} --seed {args.seed}"
    if out.resolve() == trainer.file.resolve():
        sys.exit(f"{out} holds the shipped weights: give --ship to replace them")
    if args.start:
        try:
            weights = load(args.start, trainer.layout)
        except GridsightError as error:
            sys.exit(str(error))
        command = f"{command_of(args.start)} --out start.npz && {command} --start start.npz"
    else:
        weights = {name: aligned(array) for name, array in trainer.first_weights(rng).items()}
    out.parent.mkdir(parents=True, exist_ok=True)
    for done, (samples, loss) in enumerate(train(trainer, weights, rounds, rng), 1):
        if done % math.ceil(rounds / CHECKPOINTS) == 0 or done == rounds:
            save(out, trainer.layout, weights, command + f" (to round {done})" * (done < rounds))
            figures = f"loss {loss:.4g} {trainer.progress(samples)}"
            print(f"round {done}, {time.process_time():.0f} s: {figures}", flush=True)
    if args.ship:
        save(trainer.file, trainer.layout, weights, command)
    print(f"The weights are in {trainer.file if args.ship else out}")
