"""One batch, worked on in the background and held in memory."""

import io
import json
from collections.abc import Sequence
from contextlib import closing
from threading import Event, Lock, Thread
from zipfile import ZipFile

from gridsight import batch
from gridsight.answers import Request
from gridsight.batch.journal import NAME
from gridsight.page import pictures
from gridsight.page.words import explained
from vision.loading import load

THUMBNAIL = 192  # pixels
WORTH_A_POOL = 8  # files; fewer are done before a worker process has imported its libraries
ONE_AT_A_TIME = Lock()  # a batch takes every core, so visitors' batches queue


class Job:
    def __init__(self, files: Sequence[tuple[str, bytes]]) -> None:
        self.total = len(files)
        self.rows: list[tuple[batch.Row, str]] = []  # each with its thumbnail
        self.archive, self.failure = b"", ""
        self.done, self.stop = Event(), Event()
        Thread(target=self.run, args=(batch.uploaded(files),), daemon=True).start()

    def run(self, items: list[batch.Item]) -> None:
        try:
            buffer = io.BytesIO()
            with ONE_AT_A_TIME, ZipFile(buffer, "w") as archive:
                self.fill(archive, items)
            self.archive = buffer.getvalue()
        except Exception as error:
            self.failure = explained(error)
        finally:
            self.done.set()

    def fill(self, archive: ZipFile, items: list[batch.Item]) -> None:
        """With what `gridsight batch` writes to its folder."""
        lines = []
        jobs = None if len(items) >= WORTH_A_POOL else 1
        with closing(batch.results(items, Request(), jobs)) as results:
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


def thumbnail(picture: bytes | None) -> str:
    return pictures.data_url(pictures.within(load(picture).pixels, THUMBNAIL)) if picture else ""
