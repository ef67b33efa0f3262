"""What speaks against a reading: tiles that are unlike their kind, and boards that cannot be."""

from collections.abc import Iterator

import cv2
import numpy as np

from gridsight.engine.collapse import CUBES, OBSTACLES, SPECIALS
from gridsight.engine.collapse.items import ROCKET_GROUP
from gridsight.engine.grid import EMPTY, counted
from gridsight.vision.cells import Floats, median
from gridsight.vision.collapse.chalices import OPEN
from gridsight.vision.collapse.locating import Located
from gridsight.vision.collapse.paints import Zone
from gridsight.vision.collapse.shapes import Flags, distance
from gridsight.vision.collapse.survey import Survey
from gridsight.vision.collapse.tiles import BLOCKS
from gridsight.vision.picture import Picture

SURE = 0.4  # the confidence under which a cell is doubtful
LOOSE = [*CUBES, *SPECIALS, *(code for code, obstacle in OBSTACLES.items() if obstacle.falls)]
OTHER_PICTURE = 18  # grey levels, beyond twice the usual misfit
OTHER_COLOUR = 75  # a hint may change a cube's shade: by 55 in the case study's own art


def unsettled(survey: Survey) -> Flags:
    """Empty cells that the game would have filled: open to the top, or under a tile that falls."""
    under_loose = np.roll(np.isin(survey.codes, LOOSE), 1, axis=0)
    return np.asarray((survey.codes == EMPTY) & (~survey.sheltered | under_loose))


def in_small_groups(cubes: Flags) -> Flags:
    labels = cv2.connectedComponents(cubes.astype(np.uint8), connectivity=4)[1].astype(int)
    return np.asarray(cubes & (np.bincount(labels.ravel())[labels] < ROCKET_GROUP))


def strays(survey: Survey) -> Flags:
    """Tiles with the colour of a kind but another picture, where no hint icon can explain it."""
    faces, shades = survey.sheet.faces, survey.sheet.mean(Zone.CORNERS)
    found = np.zeros(survey.codes.shape, bool)
    for code in BLOCKS:
        members = survey.codes == code
        plain = in_small_groups(members) if code in CUBES else members
        if plain.sum() >= 3:
            misfit = distance(faces[plain], median(faces[plain], axis=0)).mean(axis=-1)
            found[plain] = misfit > 2 * np.median(misfit) + OTHER_PICTURE
            found |= members & (distance(shades, median(shades[plain], axis=0)) > OTHER_COLOUR)
    return found


def confidences(survey: Survey) -> Floats:
    suspect = unsettled(survey) | strays(survey)
    return np.where(suspect, np.minimum(survey.confidence, SURE / 2), survey.confidence)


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
