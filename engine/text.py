"""The text form: the game's name, the board's rows, then one `key: value` line for each key."""

import json

from engine.grid import Json


class Notation:
    """How a game's positions are typed. It needs only the JSON form."""

    def write(self, position: Json) -> str:
        rows = [row if isinstance(row, str) else " ".join(row) for row in position["board"]]
        keys = [f"{k}: {json.dumps(v)}" for k, v in position.items() if k not in ("game", "board")]
        return "\n".join([position["game"], *rows, *keys])
