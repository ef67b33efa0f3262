"""What the network is shown of a board after a tap and before the refill: counts of cells."""

from typing import NamedTuple

from gridsight.engine.collapse.items import TNT_GROUP
from gridsight.solver.collapse.board import (
    Board,
    Cubes,
    anchors,
    large_cells,
    occupied,
    special_cells,
)
from gridsight.solver.collapse.cells import (
    Cells,
    beneath,
    beside,
    columns,
    count,
    dilated,
    down,
    first,
    height,
    left,
    nothing,
    right,
    rows,
    sideways,
    up,
    upright,
    width,
)
from gridsight.solver.collapse.rules import (
    alike,
    cross,
    feet,
    group_at,
    links,
    moved_down,
    moved_left,
    open_to_the_top,
)
from gridsight.solver.compiled import step

GROUPS = "work left", "layout", "cubes", "prospects", "firepower"  # in the order of `features`
FEATURES = 76
Counts = tuple[int, ...]


class Targets(NamedTuple):
    every: Cells
    hard: Cells  # only an explosion harms them
    soft: Cells
    large: Cells


class Groups(NamedTuple):
    """Cubes by the size of their group."""

    pairs: Cells  # 2 or more
    joints: Cells  # those that hold a group of 3 or more together
    rockets: Cells  # 4 or 5
    tnts: Cells  # 6 or more
    rocket_count: int
    tnt_count: int
    touching: int  # groups that leave a special, and lie beside another such


@step
def targets_of(board: Board) -> Targets:
    small, large = board.small, large_cells(board.large)
    return Targets(small.cells | large, small.cells & ~small.soft, small.soft, large)


@step
def groups_of(cubes: Cubes) -> Groups:
    east, north = links(cubes)
    west, south = right(east), up(north)
    joints = (east & west) | (north & south) | ((east | west) & (north | south))
    forks = (east & west & (north | south)) | (north & south & (east | west))
    seeds = forks | (joints & ((east & left(joints)) | (north & down(joints))))  # in 4 or more
    rockets, tnts, rocket_count, tnt_count, touching = nothing(), nothing(), 0, 0, 0
    while seeds:
        group = group_at(cubes, first(seeds))
        touching += bool(beside(group) & (rockets | tnts))
        if count(group) >= TNT_GROUP:
            tnts, tnt_count = tnts | group, tnt_count + 1
        else:
            rockets, rocket_count = rockets | group, rocket_count + 1
        seeds &= ~group
    pairs = east | west | north | south
    return Groups(pairs, joints, rockets, tnts, rocket_count, tnt_count, touching)


@step
def work_left(board: Board, targets: Targets) -> Counts:
    """How much is to be cleared."""
    small, (shut, ones, twos, fours, eights) = board.small, board.large
    life = count(ones) + 2 * count(twos) + 4 * count(fours) + 8 * count(eights)
    return (
        count(targets.hard), count(targets.soft), count(small.loose & small.cells),
        count(small.sturdy), count(anchors(board.large)), count(shut), life, count(eights),
        count(fours | eights), int(bool(targets.hard)), int(bool(small.sturdy)), int(bool(eights)),
    )  # fmt: skip


@step
def layout(board: Board, targets: Targets, coming: Cells) -> Counts:
    """How the obstacles are spread, and how hard they are to get at."""
    inside, every, hard = board.inside, targets.every, targets.hard
    live = board.cubes.cells | coming | special_cells(board.specials)
    slow = board.small.sturdy | targets.large
    walls = inside & ~(left(inside) & right(inside))
    return (
        width(inside), height(inside), count(coming), count(inside & ~(occupied(board) | coming)),
        width(every), height(every), width(hard), height(hard), width(slow),
        width(dilated(dilated(dilated(every)))), count(dilated(dilated(hard)) & inside),
        width(every & walls), width((hard | slow) & walls),
        count(beneath(hard) & live), count(beneath(slow) & live), height(beneath(every)),
        count(targets.soft & beside(live)), count(targets.large & beside(live)),
        count(every & ~dilated(dilated(live))),
    )  # fmt: skip


@step
def cube_counts(cubes: Cubes, groups: Groups, targets: Targets, coming: Cells) -> Counts:
    """The groups that there are, those that may form, and what their blasts would harm."""
    cells, odd, high, extra = cubes
    a, b, c, d = (
        max(count(cells & ~(odd | high | extra)), count(extra & ~odd)),
        max(count(odd & ~(high | extra)), count(extra & odd)),
        count(high & ~odd),
        count(odd & high),
    )
    lower = moved_down(cubes)
    east, west = alike(cubes, moved_left(lower)), alike(moved_left(cubes), lower)
    big, near = groups.rockets | groups.tnts, dilated(dilated(targets.every))
    return (
        count(groups.pairs), count(groups.joints), count(groups.joints & ~big),
        groups.rocket_count, groups.tnt_count, groups.touching, count(groups.rockets),
        count(cells), max(max(a, b), max(c, d)), count(east) + count(west),
        count(groups.rockets & beside(coming)), count(groups.pairs & near),
        count(targets.soft & beside(groups.pairs)), count(targets.soft & beside(big)),
        count(groups.pairs & beside(targets.large)),
    )  # fmt: skip


@step
def joins(group: Cells, specials: Cells) -> int:
    """Can the special that these cubes leave land beside one of those?"""
    return int(bool((sideways(feet(group)) | upright(group)) & specials))


@step
def prospects(board: Board, groups: Groups, targets: Targets) -> Counts:
    """What the specials that can be made next would join, and reach."""
    rockets, tnt = board.specials.across | board.specials.down, board.specials.tnt
    big, new_tnt = groups.rockets | groups.tnts, dilated(dilated(feet(groups.tnts)))
    return (
        joins(groups.rockets, rockets), joins(groups.rockets, tnt),
        joins(groups.tnts, rockets), joins(groups.tnts, tnt),
        int(bool(big & columns(dilated(rockets)))), int(bool(big & columns(dilated(tnt)))),
        count(targets.every & new_tnt), int(not targets.every & ~new_tnt),
        count(targets.every & rows(feet(big))), width(targets.every & columns(big)),
    )  # fmt: skip


@step
def firepower(board: Board, targets: Targets) -> Counts:
    """The specials and combos on the board, and what all of them together would leave standing."""
    across, downward, tnt = board.specials
    rockets, new, every = across | downward, across & downward, targets.every
    specials = rockets | tnt
    double = rockets & beside(rockets)
    mixed = (rockets & beside(tnt)) | (tnt & beside(rockets))
    heavy = tnt & beside(tnt)
    plain = rows(across ^ new) | columns(downward ^ new) | dilated(dilated(tnt))
    combos = cross(double | dilated(first(mixed))) | dilated(dilated(dilated(heavy)))
    spared = every & ~(plain | combos)
    chained = beneath(downward) | rows(across) & ~across | dilated(dilated(tnt)) & ~tnt
    spared_after_falls = spared & ~columns(dilated(dilated(tnt))) & ~beneath(rows(across))
    return (
        count(rockets), count(tnt), count(new), count(across ^ new),
        int(bool(double)), int(bool(mixed)), int(bool(heavy)),
        count(specials & columns(sideways(specials))), count(specials & beneath(specials)),
        count(every & combos), count(every & cross(new)),
        count(specials & chained),
        count(spared), count(spared & targets.hard), count(spared & targets.large),
        count(spared & board.small.sturdy), int(not spared), width(spared), height(spared),
        count(spared_after_falls),
    )  # fmt: skip


@step
def features(board: Board) -> Counts:
    targets, groups, coming = targets_of(board), groups_of(board.cubes), open_to_the_top(board)
    return (
        work_left(board, targets)
        + layout(board, targets, coming)
        + cube_counts(board.cubes, groups, targets, coming)
        + prospects(board, groups, targets)
        + firepower(board, targets)
    )
