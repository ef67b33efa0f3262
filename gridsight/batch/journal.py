"""results.jsonl: a line is added as each input is finished, so that a rerun can skip it."""

import json
from collections.abc import Iterator
from pathlib import Path

from gridsight.engine.errors import CannotWrite
from gridsight.engine.grid import Json
from gridsight.files import save, writing

NAME = "results.jsonl"


class Journal:
    """Only the place of each input's latest line is kept in memory."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / NAME
        self.places: dict[str, int] = {}
        with writing(self.path):
            folder.mkdir(parents=True, exist_ok=True)
            self.file = self.path.open("a+b", buffering=0)
        try:
            self.index()
        except CannotWrite:
            self.file.close()
            raise

    def index(self) -> None:
        end = 0
        with self.path.open("rb") as lines:
            for line in lines:
                if not line.endswith(b"\n") and b'{"file"'.startswith(line[:7]):
                    break  # cut off by a crash
                try:
                    self.places[json.loads(line)["source"]] = end
                except (ValueError, KeyError, TypeError, RecursionError):
                    raise CannotWrite(
                        f"{self.path} holds lines that no batch wrote: choose another --out"
                    ) from None
                end += len(line)
        self.file.truncate(end)

    def add(self, record: Json) -> None:
        line, end = (json.dumps(record) + "\n").encode(), self.file.seek(0, 2)
        with writing(self.path):
            try:
                while line:
                    line = line[self.file.write(line) :]
            except BaseException:
                self.file.truncate(end)
                raise
        self.places[record["source"]] = end

    def line(self, source: str) -> bytes:
        with self.path.open("rb") as lines:
            lines.seek(self.places[source])
            return lines.readline()

    def get(self, source: str) -> Json | None:
        return json.loads(self.line(source)) if source in self.places else None

    def __iter__(self) -> Iterator[Json]:
        return (json.loads(self.line(source)) for source in sorted(self.places))

    def close(self) -> None:
        """Leave one line an input, in the order of their paths."""
        self.file.close()
        save(self.path, map(self.line, sorted(self.places)))
