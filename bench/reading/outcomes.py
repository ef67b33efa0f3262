"""What became of reading a labelled picture."""

import json
import re

from PIL import Image

import gridsight
from gridsight.engine.grid import Json
from gridsight.labels import mismatch

Labelled = tuple[Image.Image, Json]
OUTCOMES = {
    "right": "right and sure",
    "false alarm": "right, with a warning",
    "miscounted": "right but for a number of chalices, with a warning",
    "flagged": "wrong, with a warning",
    "refused": "refused",
    "silent": "wrong in silence",
}


def uncounted(position: Json) -> Json:
    """Without what each open chalice box has left, which the reader always flags."""
    return {**position, "board": json.loads(re.sub(r"ch\d+", "ch1", json.dumps(position["board"])))}


def outcome(image: Image.Image, label: Json, named: bool = True) -> str:
    """One of OUTCOMES. Unless the game is `named`, the picture decides it."""
    try:
        reading = gridsight.read(image, label["game"] if named else None)
    except gridsight.NoBoard:
        return "refused"
    seen = reading.to_json()
    invented = any(seen.get(key) and not label.get(key) for key in ("next", "pieces"))
    if not invented and not mismatch(label, seen):
        return "right" if reading.sure else "false alarm"
    if reading.sure:
        return "silent"
    return "flagged" if invented or mismatch(uncounted(label), uncounted(seen)) else "miscounted"
