"""Reading Collapse: find a lattice, name what lies in and around it, and keep what is the board."""

from collections.abc import Iterator

import numpy as np

from engine.collapse import CUBES, OBSTACLES, SPECIALS, State
from engine.errors import NoBoard
from engine.fields import check_size
from engine.grid import EMPTY, Cell, counted
from vision.cells import ring, sample_points
from vision.collapse.chalices import SHUT
from vision.collapse.locating import LARGEST, SMALLEST, Located, locate
from vision.collapse.paints import SWATCHES, Paint, Zone
from vision.collapse.shapes import Flags
from vision.collapse.survey import Survey
from vision.collapse.tiles import BLOCKS
from vision.geometry import Lattice
from vision.picture import Picture
from vision.reading import Evidence, Hint, Reading

SURE = 0.4  # the confidence under which a cell is doubtful
SAMPLES = ring(8, 0.31)
LOOSE = [*CUBES, *SPECIALS, *(code for code, obstacle in OBSTACLES.items() if obstacle.falls)]
OPEN = list(OBSTACLES[OBSTACLES[SHUT].leaves].stages)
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
    doubtful = (survey.confidence < SURE) | unsettled(survey)
    return Reading(
        State(tuple(map(tuple, survey.codes.tolist()))),
        picture.pixels,
        located.lattice,
        evidence(located.lattice, survey),
        doubtful=tuple((r, c) for r, c in np.argwhere(doubtful).tolist()),
        warnings=tuple(warnings(picture, located)),
        masks={"True colours": survey.sheet.pixels, "Named colours": SWATCHES[survey.sheet.paints]},
        fit=fit(survey),
    )


def unsettled(survey: Survey) -> Flags:
    """Empty cells that the game would have filled: open to the top, or under a tile that falls."""
    empty = survey.codes == EMPTY
    above = np.vstack([np.full_like(survey.codes[:1], "r"), survey.codes[:-1]])
    return np.asarray(empty & (~survey.sheltered | np.isin(above, LOOSE)))


def warnings(picture: Picture, located: Located) -> Iterator[str]:
    lattice, survey = located.lattice, located.survey
    if located.open_ended:
        yield "the board's edge is unclear: check its rows and columns, or give them (--size)"
    if unknown := int(np.count_nonzero(survey.match < SURE)):
        yield f"{counted(unknown, 'cell')} matched no known tile: set the doubtful cells by hand"
    if (unsettled(survey) & (survey.match >= SURE)).any():
        yield "tiles seem to be falling: take the screenshot when the board is still"
    if np.isin(survey.codes, OPEN).any():
        yield "the chalices in an open box are hard to count: check how many are left"
    if not np.isin(survey.codes, list(OBSTACLES)).any():
        yield "no obstacle was recognised: set any that the level still has by hand"
    x0, y0, x1, y1 = lattice.box
    if min(x0, y0, picture.width - x1, picture.height - y1) < -0.3 * lattice.pitch:
        yield "the board runs off the picture: send a screenshot that shows all of it"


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
    if sound > 0.9 and (heaped >= 6 or own >= 3):
        return 0.95
    return 0.8 * sound * (1 - min(1.0, 3 * float(unsettled(survey).mean())))


def evidence(lattice: Lattice, survey: Survey) -> dict[Cell, Evidence]:
    colours = survey.sheet.mean(Zone.RING).round().astype(int).tolist()
    lit = 1 - survey.sheet.share(Zone.BODY, Paint.DARK)
    return {
        (r, c): Evidence(
            samples,
            tuple(colours[r][c]),
            ratio=0.0 if survey.codes[r, c] == EMPTY else float(lit[r, c]),
            method="colour" if survey.codes[r, c] in BLOCKS else "shape",
            confidence=float(survey.confidence[r, c]),
        )
        for (r, c), samples in sample_points(lattice, SAMPLES).items()
    }
