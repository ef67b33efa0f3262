"""Batch: many screenshots at once."""

from html import escape

import streamlit as st

from gridsight.batch import Row, tally
from gridsight.engine import limits
from gridsight.engine.grid import counted
from gridsight.files import printable
from gridsight.games import GAMES
from gridsight.page import assets
from gridsight.page.batches.job import Job
from gridsight.page.uploads import arrived
from gridsight.page.words import sentence

CHOOSER = assets.component("chooser", "batches/main.js", "web/intake.css")
LIMITS = {"bytes": limits.IMAGE_BYTES, "files": limits.PAGE_BATCH}
POLL = 0.1  # seconds
SIGNS = {"solved": "✓", "unsure": "?", "failed": "✕"}


def show() -> None:
    batches = st.session_state.setdefault("batches", [])  # the last one, if any
    number = batches[-1].number if batches else 0
    # A new uploader for each batch, or the next files would be added to the last ones.
    if files := arrived(f"files-{number}", several=True):
        for job in batches:
            job.stop.set()
        batches[:] = [Job(files[: limits.PAGE_BATCH], number + 1)]
        st.rerun()
    CHOOSER(key="chooser", data={"limits": LIMITS, "batches": number})
    for job in batches:
        wait_for(job)
        show_results(job)


def wait_for(job: Job) -> None:
    if job.done.is_set():
        return
    bar = st.empty()
    st.button("Stop", on_click=job.stop.set)
    while not job.done.is_set():
        bar.progress(len(job.rows) / job.total, f"{len(job.rows)} of {job.total} done")
        job.done.wait(POLL)
    st.rerun()


def show_results(job: Job) -> None:
    if job.failure:
        st.error(job.failure)
        return
    left = job.total - len(job.rows)
    stopped = f" Stopped with {left} to go." if left else ""
    with st.container(
        horizontal=True, horizontal_alignment="distribute", vertical_alignment="center"
    ):
        st.markdown(f"**{tally([row for row, _ in job.rows])}**{stopped}", width="content")
        st.download_button(
            "Download the ZIP",
            lambda: job.archive,
            "gridsight-batch.zip",
            "application/zip",
            on_click="ignore",
            type="primary",
        )
    ordered = sorted(job.rows, key=lambda entry: (entry[0].urgency, entry[0].file))
    body = "".join(table_row(*entry) for entry in ordered)
    head = "<tr><th>Picture</th><th>File</th><th>Result</th></tr>"
    st.html(f'<table class="results"><thead>{head}</thead><tbody>{body}</tbody></table>')


def table_row(row: Row, thumbnail: str) -> str:
    """Names and messages are escaped, and st.html reads no Markdown."""
    plan = row.game and (
        f"{GAMES[row.game].title}: {counted(row.moves or 0, 'move')}, "
        f"{counted(row.points or 0, 'point')}."
    )
    notes = (plan, row.message and sentence(row.message))
    picture = f'<img src="{thumbnail}" alt="">' if thumbnail else ""
    return (
        f'<tr class="{row.status}"><td>{picture}</td><td><b>{escape(printable(row.file))}</b>'
        + "".join(f"<p>{escape(printable(note))}</p>" for note in notes if note)
        + f"</td><td><span>{SIGNS[row.status]} {row.status.title()}</span></td></tr>"
    )
