"""A recording's review, made in the background, in a folder that lasts as long as this does."""

from collections.abc import Iterator
from pathlib import Path
from secrets import token_hex
from shutil import make_archive
from tempfile import TemporaryDirectory
from threading import Event, Lock, Thread

from gridsight.follow.advice import Adviser
from gridsight.follow.recording import Recording
from gridsight.follow.review import Review
from gridsight.follow.sources import from_frames
from gridsight.follow.tracker import Tracker
from gridsight.follow.watcher import Frame
from gridsight.page.words import explained

ARCHIVE = "gridsight-review"
ONE_AT_A_TIME = Lock()


class Reviewing:
    def __init__(
        self, name: str, folder: TemporaryDirectory[str], recording: Recording, tracker: Tracker
    ) -> None:
        self.name, self.folder, self.edition = name, folder, token_hex(4)
        self.share, self.positions, self.failure = 0.0, 0, ""
        self.files: dict[str, Path] = {}  # all that may be fetched, by name, once it is done
        self.done, self.stop = Event(), Event()
        Thread(target=self.run, args=(recording, tracker), daemon=True).start()

    def frames(self, recording: Recording) -> Iterator[Frame]:
        for frame in recording.frames():
            if self.stop.is_set():
                return
            self.share = min(1, frame.seconds / recording.seconds)
            yield frame

    def run(self, recording: Recording, tracker: Tracker) -> None:
        out = Path(self.folder.name, ARCHIVE)
        try:
            with ONE_AT_A_TIME:
                review = Review(out, self.name)
                try:
                    for advice in from_frames(self.name, self.frames(recording), Adviser(tracker)):
                        review.add(advice)
                        self.positions += 1
                finally:  # what came before a damaged part is still worth seeing
                    if review.entries:
                        self.publish(review)
        except Exception as error:
            self.failure = explained(error)
        finally:
            Path(recording.path).unlink()
            self.done.set()

    def publish(self, review: Review) -> None:
        review.write_page()
        archive = Path(make_archive(str(review.folder), "zip", review.folder))
        files = {
            path.relative_to(review.folder).as_posix(): path for path in review.folder.rglob("*.*")
        }
        self.files = files | {archive.name: archive}
