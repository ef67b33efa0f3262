"""What became of reading a labelled picture, with no game named."""

from PIL import Image

import gridsight
from gridsight.engine.grid import Json
from gridsight.labels import mismatch

Labelled = tuple[Image.Image, Json]
OUTCOMES = {
    "right": "right and sure",
    "false alarm": "right, with a warning",
    "flagged": "wrong, with a warning",
    "refused": "refused",
    "silent": "wrong in silence",
}


def outcome(image: Image.Image, label: Json) -> str:
    """One of OUTCOMES. To refuse a picture of no game is right."""
    try:
        reading = gridsight.read(image)
    except gridsight.NoBoard:
        return "refused" if label["game"] else "right"
    seen = reading.to_json()
    invented = any(seen.get(key) and not label.get(key) for key in ("next", "pieces"))
    if invented or mismatch(label, seen):
        return "silent" if reading.sure else "flagged"
    return "right" if reading.sure else "false alarm"
