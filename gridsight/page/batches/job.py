"""One batch, worked on in the background and held in memory."""

import io
import json
from collections.abc import Generator, Sequence
from contextlib import closing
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


class Job:
    def __init__(self, files: Sequence[Named], number: int = 1) -> None:
        self.total, self.number = len(files), number
        self.rows: list[tuple[batch.Row, str]] = []  # each with its thumbnail
        self.archive, self.failure = b"", ""
        self.done, self.stop = Event(), Event()
        Thread(target=self.run, args=(files,), daemon=True).start()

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
            for result in results:
                for name, data in result.pictures.items():
                    archive.writestr(name, data)
                lines.append(json.dumps(result.record) + "\n")
                row = batch.Row.of(result.record)
                self.rows.append((row, thumbnail(result.pictures.get(row.picture))))
                if self.stop.is_set():
                    break
        archive.writestr(NAME, "".join(lines))
        for name, data in batch.reports([row for row, _ in self.rows]).items():
            archive.writestr(name, data)


def worked_on(files: Sequence[Named]) -> Generator[batch.Result, None, None]:
    for name, data in files:
        if isinstance(data, BadFile):
            yield batch.Result(batch.Item(name, name), failure(name, data))
    items = batch.uploaded((name, data) for name, data in files if isinstance(data, bytes))
    yield from batch.results(items, Request(), None if len(items) >= WORTH_A_POOL else 1)


def thumbnail(picture: bytes | None) -> str:
    return pictures.data_url(pictures.within(load(picture).pixels, THUMBNAIL)) if picture else ""
