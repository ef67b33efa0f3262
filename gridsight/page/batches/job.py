"""One batch, worked on in the background and held in memory."""

import io
import json
from collections.abc import Generator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from threading import Event, Lock, Thread
from zipfile import ZipFile

from gridsight import batch
from gridsight.answers import Request, failure
from gridsight.batch.journal import NAME
from gridsight.engine.errors import BadFile
from gridsight.page import pictures
from gridsight.page.uploads import Named
from gridsight.page.words import explained
from gridsight.vision.loading import load

THUMBNAIL = 192  # pixels
WORTH_A_POOL = 8  # files; fewer are done before a worker process has imported its libraries
ONE_AT_A_TIME = Lock()  # a batch takes every core, so visitors' batches queue


@dataclass(frozen=True)
class Entry:
    row: batch.Row
    thumbnail: str
    data: bytes = field(repr=False)  # the file, so that Hints can open it


class Job:
    def __init__(self, files: Sequence[Named], number: int = 1) -> None:
        self.total, self.number = len(files), number
        self.entries: list[Entry] = []
        self.archive, self.failure = b"", ""
        self.done, self.stop = Event(), Event()
        Thread(target=self.run, args=(files,), daemon=True).start()

    @property
    def weight(self) -> int:
        return len(self.archive) + sum(len(entry.data) for entry in self.entries)

    def run(self, files: Sequence[Named]) -> None:
        try:
            buffer = io.BytesIO()
            with ONE_AT_A_TIME, ZipFile(buffer, "w") as archive:
                self.fill(archive, files)
            self.archive = buffer.getvalue()
        except Exception as error:
            self.failure = explained(error)
        finally:
            self.done.set()

    def fill(self, archive: ZipFile, files: Sequence[Named]) -> None:
        """With what `gridsight batch` writes to its folder."""
        lines = []
        with closing(worked_on(files)) as results:
            for result, file in results:
                for name, data in result.pictures.items():
                    archive.writestr(name, data)
                lines.append(json.dumps(result.record) + "\n")
                row = batch.Row.of(result.record)
                shown = thumbnail(result.pictures.get(row.closeup or row.picture))
                self.entries.append(Entry(row, shown, file))
                if self.stop.is_set():
                    break
        archive.writestr(NAME, "".join(lines))
        for name, data in batch.reports([entry.row for entry in self.entries]).items():
            archive.writestr(name, data)


def worked_on(files: Sequence[Named]) -> Generator[tuple[batch.Result, bytes], None, None]:
    for name, data in files:
        if isinstance(data, BadFile):
            yield batch.Result(batch.Item(name, name), failure(name, data)), b""
    items = batch.uploaded((name, data) for name, data in files if isinstance(data, bytes))
    uploads = {item.identity: item.data or b"" for item in items}
    with closing(
        batch.results(items, Request(), None if len(items) >= WORTH_A_POOL else 1)
    ) as done:
        yield from ((result, uploads[result.item.identity]) for result in done)


def thumbnail(picture: bytes | None) -> str:
    return pictures.data_url(pictures.within(load(picture).pixels, THUMBNAIL)) if picture else ""
