"""A video or a GIF → the frame that it shows at each tick."""

import os
from collections.abc import Iterator
from itertools import count
from pathlib import Path

import cv2
import numpy as np

from gridsight.engine.errors import BadFile
from gridsight.files import opening
from gridsight.follow.watcher import TICK, Frame

MOST_BYTES = 4 * 2**30
MOST_SECONDS = 2 * 3600
MOST_FRAMES = 120 * MOST_SECONDS
MOST_PIXELS = 4096 * 2304
TOO_LARGE = f"the recording is over {MOST_BYTES >> 30} GB: cut it into parts"
TOO_LONG = f"the recording is over {MOST_SECONDS // 3600} hours long: cut it into parts"
DAMAGED = "the recording is cut off, damaged or in a rare codec: save it again as MP4 (H.264)"
NOT_A_RECORDING = (
    "this is not a recording: give an MP4, MOV, WebM or GIF, a folder, or `screen`; "
    "a screenshot goes to `gridsight solve`"
)
# FFmpeg would also open playlists, which name other files and addresses. So the first bytes must
# be those of MP4 or MOV, of WebM or MKV, or of GIF.
ATOMS = (b"ftyp", b"moov", b"mdat", b"wide", b"free", b"skip")
MARKS = (b"\x1a\x45\xdf\xa3", b"GIF8")
LAST_FRAME = 1.0  # seconds for which it counts as shown, so that the last position can settle

os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")  # we say what is wrong ourselves
cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)


class Recording:
    """Making one checks the file against the limits, and decodes nothing. Raises BadFile."""

    def __init__(self, path: Path) -> None:
        with opening(path) as file:
            start = file.read(8)
            if not start.startswith(MARKS) and start[4:] not in ATOMS:
                raise BadFile(NOT_A_RECORDING)
            if file.seek(0, os.SEEK_END) > MOST_BYTES:
                raise BadFile(TOO_LARGE)
        self.path = str(path.resolve())
        self.times = frame_times(self.path)
        self.seconds = self.times[-1]

    def frames(self) -> Iterator[Frame]:
        """Only frames that are shown at a tick are converted to RGB."""
        capture, ticks = cv2.VideoCapture(self.path, cv2.CAP_FFMPEG), count(0, TICK)
        tick, ends = next(ticks), iter([*self.times[1:], self.seconds + LAST_FRAME])
        end, index = 0.0, -1
        try:
            while capture.grab():
                index, pixels = index + 1, None
                begins = capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
                while end <= begins and (later := next(ends, None)) is not None:
                    end = later
                while tick < end:
                    if pixels is None:
                        pixels = cv2.cvtColor(capture.retrieve()[1], cv2.COLOR_BGR2RGB)
                    yield Frame(np.asarray(pixels, np.uint8), index, tick)
                    tick = next(ticks)
        except cv2.error:  # a frame with no pixels
            raise BadFile(DAMAGED) from None
        finally:
            capture.release()
        if index < 0:
            raise BadFile(DAMAGED)
        if end < self.seconds - LAST_FRAME:
            raise BadFile(f"the recording is damaged after {end:.0f} s: save it again")


def frame_times(path: str) -> list[float]:
    """When each frame begins, from the packets alone.

    A phone writes no frames while its screen is still, so a frame can last for any time.
    """
    packets = cv2.VideoCapture(path, cv2.CAP_FFMPEG, [cv2.CAP_PROP_FORMAT, -1])
    try:
        width, height = (
            packets.get(cv2.CAP_PROP_FRAME_WIDTH),
            packets.get(cv2.CAP_PROP_FRAME_HEIGHT),
        )
        if width * height > MOST_PIXELS:
            raise BadFile(
                f"the recording is {width:.0f}×{height:.0f} pixels: save it at 4K or less"
            )
        times: list[float] = []
        while packets.grab():
            times.append(packets.get(cv2.CAP_PROP_POS_MSEC) / 1000)
            if times[-1] > MOST_SECONDS or len(times) > MOST_FRAMES:
                raise BadFile(TOO_LONG)
    finally:
        packets.release()
    if not times:
        raise BadFile(DAMAGED)
    return sorted(times)
