"""Running a batch on worker processes, a few inputs at a time, so that memory stays flat."""

import multiprocessing
import os
import signal
import sys
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager, suppress
from dataclasses import replace
from multiprocessing.connection import Connection
from threading import Thread

from gridsight.answers import Request, failure
from gridsight.batch.inputs import Item
from gridsight.batch.work import Result, process
from gridsight.engine.errors import GridsightError
from gridsight.solver.budget import cores

KILLED = "its worker was killed, perhaps for lack of memory: run the batch again to retry it"
MOST_ON_WINDOWS = 61  # workers; ProcessPoolExecutor refuses more there
Setup = Callable[[], None] | None


def results(
    items: Sequence[Item], request: Request, jobs: int | None = None, setup: Setup = None
) -> Generator[Result, None, None]:
    """Each item's result as it is finished. One job works in this process.

    `setup` runs first in each worker. Workers are spawned, so a script that asks for more than one
    job needs the usual `if __name__ == "__main__":`.
    """
    jobs = min(jobs or cores(), len(items))
    if sys.platform == "win32":
        jobs = min(jobs, MOST_ON_WINDOWS)
    request = replace(request, threads=request.threads or max(1, cores() // max(1, jobs)))
    if jobs == 1:
        if setup:
            setup()
        yield from (process(item, request) for item in items)
        return
    waiting = deque(items)
    while waiting:
        yield from until_broken(waiting, request, jobs, setup)


def until_broken(
    waiting: deque[Item], request: Request, jobs: int, setup: Setup
) -> Iterator[Result]:
    """Work through `waiting` on one pool. If a worker dies, what was under way fails."""
    spawn = multiprocessing.get_context("spawn")
    lifeline, held = spawn.Pipe(duplex=False)  # the workers end when we let go of it, or die
    pool = ProcessPoolExecutor(jobs, spawn, start_worker, (setup, lifeline))
    running: dict[Future[Result], Item] = {}
    broken = False
    try:
        while running or (waiting and not broken):
            try:
                while waiting and len(running) < 2 * jobs and not broken:
                    with interrupts_held():
                        running[pool.submit(process, waiting[0], request)] = waiting[0]
                        waiting.popleft()
            except BrokenProcessPool:
                broken = True
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                item = running.pop(future)
                try:
                    yield future.result()
                except BrokenProcessPool:
                    broken = True
                    yield Result(item, failure(item.file, GridsightError(KILLED)))
    finally:
        held.close()
        pool.shutdown(cancel_futures=True)
        lifeline.close()


@contextmanager
def interrupts_held() -> Iterator[None]:
    """A worker started in here inherits the hold, so Ctrl-C cannot hit it while it imports."""
    mask = getattr(signal, "pthread_sigmask", None)  # Windows has none
    usual = mask(signal.SIG_BLOCK, {signal.SIGINT}) if mask else set()
    try:
        yield
    finally:
        if mask:
            mask(signal.SIG_SETMASK, usual)


def start_worker(setup: Setup, lifeline: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides what Ctrl-C means
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # each worker has one core
    Thread(target=end_with, args=(lifeline,), daemon=True).start()
    import cv2

    cv2.setNumThreads(1)
    if setup:
        setup()


def end_with(lifeline: Connection) -> None:
    with suppress(EOFError, OSError):
        lifeline.recv()
    os._exit(1)
