"""Inspect: why each cell of the screenshot in Hints was read as it was."""

from typing import Any

import numpy as np
import streamlit as st

from gridsight.drawing import scene
from gridsight.drawing.detection import draw_detection
from gridsight.engine.grid import Cell, Json, size
from gridsight.games import GAMES, title_of
from gridsight.page import assets, pictures
from gridsight.page.words import sentence
from gridsight.vision.reading import Reading

COMPONENT = assets.component("inspection", "inspection/main.js", "inspection/inspection.css")
LONGEST = 1400  # pixels, so that a cell's close-up is sharp
MASK = 700
HINTS = {"view": "Hints"}


def show(reading: Reading[Any] | None) -> None:
    if not reading:
        st.subheader("See how a screenshot was read", anchor=False)
        st.write("Give Hints a screenshot first. Its grid, masks and evidence then appear here.")
        st.button("Go to Hints", type="primary", on_click=st.session_state.update, args=[HINTS])
        return
    COMPONENT(key="inspection", data=view(reading))
    st.subheader("The position as text", anchor=False)
    st.code(reading.state.to_text(), language=None)


def view(reading: Reading[Any]) -> Json:
    plain = scene.from_reading(reading, True, LONGEST)
    detection = draw_detection(reading, True, LONGEST, labels=False).pixels
    rows, columns = size(reading.state.board)
    x0, y0, x1, y1 = reading.box
    names = GAMES[reading.state.game].palette(reading.state)
    return {
        "headline": f"{title_of(reading.state.to_json())}, {rows}×{columns}",
        "place": f"Cells of {reading.lattice.pitch:.0f} px, from ({x0}, {y0}) to ({x1}, {y1}).",
        "warnings": [sentence(warning) for warning in reading.warnings],
        "detection": pictures.picture(detection, {"board": plain.lattice}),
        "plain": pictures.data_url(plain.pixels),
        "cells": [[cell_view(reading, plain, (r, c)) for c in range(columns)] for r in range(rows)],
        "names": dict(names),
        "masks": [
            {"title": title, "url": pictures.data_url(pictures.within(mask, MASK))}
            for title, mask in reading.masks.items()
        ],
    }


def cell_view(reading: Reading[Any], plain: scene.Scene, cell: Cell) -> Json:
    code, evidence = reading.state.board[cell[0]][cell[1]], reading.evidence[cell]
    samples = (np.reshape(evidence.samples, (-1, 2)) - plain.origin) * plain.scale
    return {
        "code": code,
        "doubtful": cell in reading.doubtful,
        "samples": samples.round(1).tolist(),
        "colour": [int(value) for value in evidence.colour],
        "ratio": round(100 * float(evidence.ratio)),
        "confidence": round(100 * float(evidence.confidence)),
        "method": evidence.method,
    }
