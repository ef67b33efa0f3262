"""Batch: many screenshots at once."""

import streamlit as st

from gridsight.batch import tally
from gridsight.engine import limits
from gridsight.engine.grid import Json
from gridsight.files import printable
from gridsight.page import assets
from gridsight.page.batches.job import Entry, Job
from gridsight.page.hints.visit import Visit
from gridsight.page.uploads import arrived
from gridsight.page.words import sentence

CHOOSER = assets.component("chooser", "batches/main.js", "web/intake.css")
RESULTS = assets.component("results", "batches/results.js", "batches/results.css")
LIMITS = {"bytes": limits.IMAGE_BYTES, "files": limits.PAGE_BATCH}
POLL = 0.1  # seconds


def show(visit: Visit) -> None:
    number = visit.batch.number if visit.batch else 0
    # A new uploader for each batch, or the next files would be added to the last ones.
    if files := arrived(f"files-{number}", several=True):
        if visit.batch:
            visit.batch.stop.set()
        visit.batch = Job(files[: limits.PAGE_BATCH], number + 1)
        st.rerun()
    CHOOSER(key="chooser", data={"limits": LIMITS, "batches": number})
    if visit.batch:
        wait_for(visit.batch)
        show_results(visit, visit.batch)


def wait_for(job: Job) -> None:
    if job.done.is_set():
        return
    bar = st.empty()
    st.button("Stop", on_click=job.stop.set)
    while not job.done.is_set():
        bar.progress(len(job.entries) / job.total, f"{len(job.entries)} of {job.total} done")
        job.done.wait(POLL)
    st.rerun()


def show_results(visit: Visit, job: Job) -> None:
    if job.failure:
        st.error(job.failure)
        return
    left = job.total - len(job.entries)
    stopped = f" Stopped with {left} to go." if left else ""
    with st.container(
        horizontal=True, horizontal_alignment="distribute", vertical_alignment="center"
    ):
        st.markdown(f"**{tally([entry.row for entry in job.entries])}**{stopped}", width="content")
        st.download_button(
            "Download the ZIP",
            lambda: job.archive,
            "gridsight-batch.zip",
            "application/zip",
            on_click="ignore",
            type="primary",
        )
    ordered = sorted(job.entries, key=lambda entry: (entry.row.urgency, entry.row.file))

    def open_row() -> None:
        if wanted := st.session_state["results"].get("open"):
            entry = ordered[wanted["index"]]
            visit.take(entry.row.file, entry.data)
            st.session_state["view"] = wanted["view"]

    RESULTS(key="results", data=[row_view(entry) for entry in ordered], on_open_change=open_row)


def row_view(entry: Entry) -> Json:
    row = entry.row
    notes = (row.plan and f"{row.plan}.", row.message and sentence(row.message))
    return {
        "name": printable(row.file),
        "status": row.status,
        "notes": [printable(note) for note in notes if note],
        "thumbnail": entry.thumbnail,
        "views": ["Hints", "Inspect"] if row.game else ["Hints"] if entry.thumbnail else [],
    }
