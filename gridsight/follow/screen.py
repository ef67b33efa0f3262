"""The screen → a frame at each tick."""

import time
from collections.abc import Iterator
from itertools import count

import cv2
import mss
import numpy as np
from mss.exception import ScreenShotError

from gridsight.engine.errors import GridsightError
from gridsight.follow.watcher import TICK, Frame


def frames() -> Iterator[Frame]:
    """Of all monitors as one picture, for ever."""
    try:
        with mss.MSS() as screen:
            began = time.monotonic()
            for index in count():
                now = time.monotonic()
                pixels = cv2.cvtColor(
                    np.asarray(screen.grab(screen.monitors[0])), cv2.COLOR_BGRA2RGB
                )
                yield Frame(np.asarray(pixels, np.uint8), index, now - began)
                time.sleep(max(0, now + TICK - time.monotonic()))
    except (ScreenShotError, OSError) as error:
        raise GridsightError(
            f"the screen cannot be captured ({error}): use Share a window on the page "
            "(`gridsight serve`), which also works under Wayland"
        ) from None
