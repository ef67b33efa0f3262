"""A batch into a folder, which keeps what is done whatever happens next."""

import hashlib
import os
from collections.abc import Callable, Collection, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path

from gridsight.answers import Request
from gridsight.batch.inputs import Item
from gridsight.batch.journal import NAME, Journal
from gridsight.batch.pool import Setup, results
from gridsight.batch.report import REPORTS, Row, reports
from gridsight.engine.decoding import decode, load_json
from gridsight.engine.errors import CannotWrite, GridsightError
from gridsight.engine.grid import Json
from gridsight.files import contents, is_own, same_file, save, writing
from gridsight.labels import mismatch


def run(
    items: Sequence[Item],
    out: Path,
    request: Request,
    jobs: int | None = None,
    progress: Callable[[Json, bool], None] = lambda _record, _skipped: None,
    setup: Setup = None,
) -> list[Row]:
    """Work on the items that `out` does not hold yet; return the rows of all of them.

    `progress` is told each record, and whether it is an earlier run's. Raises CannotWrite.
    """
    check_folder(out, items)
    journal = Journal(out)
    try:
        stamps, due = {item.identity: stamp(item, request) for item in items}, []
        for item in items:
            record = journal.get(item.identity)
            if record and is_done(record, stamps[item.identity], out):
                progress(record, True)
            else:
                due.append(item)
        with closing(results(due, request, jobs, setup)) as finished:
            for result in finished:
                for name, data in result.pictures.items():
                    save(out / name, data)
                source = result.item.identity
                remove_old_steps(journal.get(source) or {}, result.pictures, out)
                journal.add(result.record | {"source": source, "stamp": stamps[source]})
                progress(result.record, False)
    except BaseException:
        with suppress(CannotWrite):
            conclude(journal, out)
        raise
    rows = conclude(journal, out)
    return [rows[item.identity] for item in items]


def remove_old_steps(earlier: Json, kept: Collection[str], out: Path) -> None:
    for name in earlier.get("step_pictures", ()):
        path = out / "steps" / Path(name).name
        if name not in kept and is_own(path):
            with writing(path):
                path.unlink(missing_ok=True)


def check_folder(out: Path, items: Sequence[Item]) -> None:
    for path in (out / name for name in (NAME, *REPORTS)):
        if any(same_file(path, item.file) for item in items if Path(item.file).name == path.name):
            raise CannotWrite(f"{path} is an input, and would be overwritten: choose another --out")
        if os.path.exists(path) and not os.path.exists(out / NAME):  # noqa: PTH110
            raise CannotWrite(f"{path} is no batch's, and would be lost: choose another --out")


def stamp(item: Item, request: Request) -> str:
    """It changes when the file does, or what is asked, or Gridsight's version."""
    from gridsight import __version__

    try:
        status = Path(item.file).stat()
    except (OSError, ValueError):
        return ""
    facts = status.st_size, status.st_mtime_ns, replace(request, threads=None), __version__
    return hashlib.sha256(repr(facts).encode()).hexdigest()[:16]


def is_done(record: Json, current: str, out: Path) -> bool:
    """Failures are always tried again."""
    if "error" in record or record.get("stamp") != current:
        return False
    return all((out / name).is_file() for name in (record["overlay"], *record["step_pictures"]))


def conclude(journal: Journal, out: Path) -> dict[str, Row]:
    try:
        rows = {record["source"]: Row.of(record, verdict(record)) for record in journal}
    finally:
        journal.close()
    for name, data in reports(list(rows.values())).items():
        save(out / name, data)
    return rows


def verdict(record: Json) -> str:
    """How the record compares with the label beside its image; empty if there is none."""
    source = Path(record["source"])
    if source.suffix.lower() == ".json" or not source.name:
        return ""
    try:
        label = load_json(decode(contents(source.with_suffix(".json"))))
        if "board" not in label and label["game"] is not None:
            return ""
        wrong = mismatch({"game": record.get("game", "")} | label, record)
    except (GridsightError, LookupError, TypeError, ValueError, AttributeError):
        return ""  # some other program's JSON
    return f"wrong: {wrong}" if wrong else "right"
