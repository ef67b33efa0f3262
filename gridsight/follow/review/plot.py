"""A value over the game, as the numbers of an SVG plot."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

LEFT, TOP, WIDTH, HEIGHT = 52, 8, 320, 110  # the area within the axes; page.html draws round it


@dataclass(frozen=True)
class Plot:
    title: str
    low: str
    high: str
    points: str
    marks: dict[int, tuple[float, float]]  # by the number of the position


def plot(
    title: str, unit: str, values: Mapping[int, float], positions: int, marked: Sequence[int]
) -> Plot:
    low = min(0, *values.values())
    high = max(low + 1, *values.values())
    places = {
        number: (
            round(LEFT + WIDTH * (number - 1) / (positions - 1), 1),
            round(TOP + HEIGHT * (high - value) / (high - low), 1),
        )
        for number, value in values.items()
    }
    points = " ".join(f"{x},{y}" for x, y in places.values())
    marks = {number: places[number] for number in marked if number in places}
    return Plot(title, f"{low:,.0f}{unit}", f"{high:,.0f}{unit}", points, marks)
