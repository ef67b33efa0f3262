"""`python -m training.reader`: draws the pictures, then trains each network. It resumes."""

import argparse
import shutil
from pathlib import Path

import cv2
import torch

from gridsight.vision import quantised
from training.reader.belief import BeliefTask
from training.reader.cells import CarefulTask, CellsTask
from training.reader.digits import DigitsTask
from training.reader.finder import FinderTask
from training.reader.phase import PhaseTask
from training.reader.sorter import SorterTask
from training.reader.task import Task, train

TASKS: dict[str, type[Task]] = {
    "finder": FinderTask,
    "phase": PhaseTask,
    "quick": CellsTask,
    "careful": CarefulTask,
    "digits": DigitsTask,
    "sorter": SorterTask,
    "belief": BeliefTask,
}
SHIPPED = Path(__file__).parents[2] / "vision" / "weights"


def main() -> None:
    parser = argparse.ArgumentParser("python -m training.reader", description=__doc__)
    parser.add_argument(
        "--only", nargs="+", choices=TASKS, default=list(TASKS), help="these networks"
    )
    parser.add_argument(
        "--folder",
        type=Path,
        default=Path("out/reader"),
        help="for pictures, checkpoints and weights",
    )
    parser.add_argument("--pictures", type=int, default=40_000)
    parser.add_argument("--steps", type=int, help="by default, each network's own number")
    parser.add_argument("--threads", type=int, default=torch.get_num_threads())
    parser.add_argument(
        "--refine", action="store_true", help="start from the reader's weights, not from scratch"
    )
    parser.add_argument("--ship", action="store_true", help="replace the reader's weights at last")
    args = parser.parse_args()
    torch.set_num_threads(args.threads)
    torch.set_flush_denormal(True)
    cv2.setNumThreads(1)
    quantised.WEIGHTS = weights = args.folder / "weights"  # the last two learn from the others
    if not weights.exists():  # the networks that are not trained stay as they are
        shutil.copytree(SHIPPED, weights)
    for name in args.only:
        torch.manual_seed(0)
        task = TASKS[name]()
        if args.refine:
            task.network.start_from(quantised.Quantised(SHIPPED / f"{name}.npz"))
        elif name == "careful":
            task.network.grow_from(quantised.Quantised(weights / "quick.npz"))
        steps = task.steps if args.steps is None else args.steps
        if not (stock := task.stock(args.folder, args.pictures)):
            parser.error(
                f"{name} has nothing to learn from: begin a new folder, with more pictures or steps"
            )
        train(task, stock, args.folder / f"{name}.pt", steps)
        quantised.save(weights / f"{name}.npz", task.network.arrays())
        quantised.arrays.cache_clear()
    if args.ship:
        shutil.copytree(weights, SHIPPED, dirs_exist_ok=True)
    print(f"The weights are in {SHIPPED if args.ship else weights}")


main()
