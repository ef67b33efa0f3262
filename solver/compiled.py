"""How kernels are compiled, and where they are cached.

Kernels use `nogil` and threads, never `parallel=True`, which aborts the process when two of the
page's visitors enter it at once.
"""

import atexit
import hashlib
import os
import shutil
import tempfile
from collections.abc import Callable
from functools import cache
from pathlib import Path
from threading import Lock
from typing import Any, TypeVar, cast

import numba
import platformdirs
from numba.core import event
from numba.extending import register_jitable

F = TypeVar("F", bound=Callable[..., Any])
HERE = Path(__file__).resolve().parent
SETTING_CACHE = Lock()


def source_key(game: str) -> str:
    """A hash of all that a game's kernels can depend on.

    Numba's own cache misses a change in another file that a kernel calls or takes a constant from.
    """
    files = [HERE / name for name in ("bits.py", "compiled.py", "lanes.py", "network.py")]
    files.append(HERE.parent / "engine" / "limits.py")
    for layer in (HERE, HERE.parent / "engine"):
        files += [*layer.glob(f"{game}.py"), *sorted((layer / game).rglob("*.py"))]
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()[:16]


@cache
def cache_root() -> Path:
    """The user's cache folder, or a temporary one where that cannot be written."""
    root = Path(os.environ.get("GRIDSIGHT_CACHE") or platformdirs.user_cache_dir("gridsight"))
    try:
        root.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=root).close()
    except OSError:
        root = Path(tempfile.mkdtemp(prefix="gridsight-"))
        atexit.register(shutil.rmtree, root, ignore_errors=True)
    return root


@cache
def cache_folder(game: str) -> str:
    return str(cache_root() / f"{game}-{source_key(game)}")


def kernel(function: F) -> F:
    """Compile a function on its first call, and keep it on disk."""
    compiled = numba.njit(nogil=True, error_model="numpy")(function)
    outside, _, rest = function.__module__.partition(f"{__package__}.")
    if outside:  # a benchmark's or a test's kernel, which no key covers
        return cast(F, compiled)
    with SETTING_CACHE:
        usual, numba.config.CACHE_DIR = numba.config.CACHE_DIR, cache_folder(rest.split(".")[0])
        try:
            compiled.enable_caching()
        finally:
            numba.config.CACHE_DIR = usual
    return cast(F, compiled)


# The two below cannot allocate, which spares them all counting of references.


def routine(function: F, **options: Any) -> F:
    """A part of kernels. It is compiled into them, with no cache or wrapper of its own."""
    return cast(F, register_jitable(_nrt=False, error_model="numpy", **options)(function))


def step(function: F) -> F:
    """A `routine` that is always inlined."""
    return routine(function, forceinline=True)


def on_compile(tell: Callable[[], None]) -> None:
    """Call `tell` once, when a kernel is first missing from the cache."""
    once = cache(tell)
    methods = {"on_start": lambda *_: once(), "on_end": lambda *_: None}
    event.register("numba:compile", type("FirstCompile", (event.Listener,), methods)())
