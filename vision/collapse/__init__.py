"""Reading Collapse: find a lattice, name what lies in and around it, and keep what is the board."""

import numpy as np

from gridsight.engine.collapse import CUBES, OBSTACLES, SPECIALS, State
from gridsight.engine.errors import NoBoard
from gridsight.engine.fields import check_size
from gridsight.engine.grid import EMPTY, Cell
from gridsight.vision.cells import Floats, ring, sample_points
from gridsight.vision.collapse.chalices import OPEN, SHUT
from gridsight.vision.collapse.doubts import SURE, confidences, unsettled, warnings
from gridsight.vision.collapse.locating import LARGEST, SMALLEST, locate
from gridsight.vision.collapse.paints import SWATCHES, Paint, Zone
from gridsight.vision.collapse.survey import Survey
from gridsight.vision.collapse.tiles import BLOCKS, CUBE_PAINTS
from gridsight.vision.geometry import Lattice
from gridsight.vision.picture import Picture
from gridsight.vision.reading import Evidence, Hint, Reading

SAMPLES = ring(8, 0.31)
UNLIKE_ANY_OTHER = ["v", "v1", SHUT, *OPEN, *SPECIALS]  # no other game has tiles like these


def read(picture: Picture, hint: Hint) -> Reading[State]:
    if hint.size:
        check_size(State.game, *hint.size)
    located = locate(picture, hint)
    if located is None or (not hint.box and located.survey.tiled.mean() < 0.35):
        raise NoBoard(
            f"no Collapse board of {SMALLEST} to {LARGEST} cells a side was found: send a "
            "screenshot that shows the whole board, or mark its grid (--box, --size)"
        )
    survey = located.survey
    confidence = confidences(survey)
    return Reading(
        State(tuple(map(tuple, survey.codes.tolist()))),
        picture.pixels,
        located.lattice,
        evidence(located.lattice, survey, confidence),
        doubtful=tuple((r, c) for r, c in np.argwhere(confidence < SURE).tolist()),
        warnings=tuple(warnings(picture, located)),
        masks={"True colours": survey.sheet.pixels, "Named colours": SWATCHES[survey.sheet.paints]},
        fit=fit(survey),
    )


def fit(survey: Survey) -> float:
    """Other games have tiles of these colours too, but no vases, and no obstacles in heaps."""
    codes = np.where(survey.confidence > SURE, survey.codes, "?")
    sound = float(np.mean((survey.match > 0.5) & ~unsettled(survey)))
    obstacle = np.isin(codes, list(OBSTACLES))
    beside = (obstacle[1:] & obstacle[:-1]).sum() + (obstacle[:, 1:] & obstacle[:, :-1]).sum()
    heaped = beside - 2 * obstacle.sum() * obstacle.mean()  # pairs beyond those that chance gives
    own = (np.isin(survey.codes, UNLIKE_ANY_OTHER) & (survey.match > 0.8)).sum()
    colours = sum((codes == cube).mean() > 0.04 for cube in CUBES)
    usual = colours >= 3 and obstacle.mean() < 0.5
    small = (
        np.isin(survey.codes, [SHUT, *OPEN]).mean() < 0.5
    )  # at half its pitch, any grid is all boxes
    if not small or not (usual or (colours and own >= 3)) or not (obstacle.any() or own):
        return 0.4 * sound
    # Grey empty cells pass for a heap of stones, and shiny purple balls for vases.
    stones_only = not own and (codes[obstacle] == "s").all()
    if sound > 0.9 and (heaped >= 6 or own >= 3) and has_square_cubes(survey) and not stones_only:
        return 0.95
    return 0.8 * sound**2 * (1 - min(1.0, 3 * float(unsettled(survey).mean())))


def has_square_cubes(survey: Survey) -> bool:
    corners = [
        survey.sheet.share(Zone.CORNERS, paint)[survey.codes == code]
        for code, paint in CUBE_PAINTS.items()
    ]
    return bool(np.concatenate(corners).mean() > 0.8)


def evidence(lattice: Lattice, survey: Survey, confidence: Floats) -> dict[Cell, Evidence]:
    colours = survey.sheet.mean(Zone.RING).round().astype(int).tolist()
    lit = 1 - survey.sheet.share(Zone.BODY, Paint.DARK)
    return {
        (r, c): Evidence(
            samples,
            tuple(colours[r][c]),
            ratio=0.0 if survey.codes[r, c] == EMPTY else float(lit[r, c]),
            method="colour" if survey.codes[r, c] in BLOCKS else "shape",
            confidence=float(confidence[r, c]),
        )
        for (r, c), samples in sample_points(lattice, SAMPLES).items()
    }
