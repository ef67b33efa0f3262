"""Pictures for the browser. They travel inside a visitor's own messages, and get no address."""

from base64 import b64encode
from collections.abc import Mapping

import cv2
import numpy as np

from gridsight.drawing.scene import resized
from gridsight.engine.grid import Json
from gridsight.vision.geometry import Lattice
from gridsight.vision.picture import Pixels

LONGEST = 1100  # pixels: two for each CSS pixel of a phone's stage
QUALITY = (cv2.IMWRITE_JPEG_QUALITY, 85)


def within(pixels: Pixels, longest: int) -> Pixels:
    scale = longest / max(pixels.shape[:2])
    return resized(pixels, scale) if scale < 1 else pixels


def data_url(pixels: Pixels) -> str:
    """Of a grey or an RGB picture."""
    ordered = cv2.cvtColor(pixels, cv2.COLOR_RGB2BGR) if pixels.ndim == 3 else pixels
    _, encoded = cv2.imencode(".jpg", ordered, QUALITY)
    return "data:image/jpeg;base64," + b64encode(encoded.tobytes()).decode()


def picture(pixels: Pixels, lattices: Mapping[str, Lattice] | None = None) -> Json:
    """What web/plane.js shows: an image, and the grids in it by key."""
    height, width = pixels.shape[:2]
    planes = {key: plane(lattice) for key, lattice in (lattices or {}).items()}
    return {"url": data_url(pixels), "width": width, "height": height, "planes": planes}


def plane(lattice: Lattice) -> Json:
    return {
        "rows": lattice.rows,
        "columns": lattice.columns,
        "matrix": lattice.matrix.tolist(),
        "inverse": np.linalg.pinv(lattice.matrix).tolist(),
    }
