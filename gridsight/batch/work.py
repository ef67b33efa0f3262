"""The work on one input of a batch. It writes nothing: its pictures come back as bytes."""

from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from gridsight import api
from gridsight.answers import Answer, Request, failure, understood
from gridsight.batch.inputs import Item
from gridsight.engine.errors import GridsightError
from gridsight.engine.grid import Json
from gridsight.files import contents, encoded, own_name

LONGEST = 1600  # pixels: sharp on a phone, and a thousand of them take about 200 MB
CLOSEUP = 640
THUMBNAIL = 480


@dataclass(frozen=True)
class Result:
    item: Item
    record: Json  # its line of results.jsonl
    pictures: dict[str, bytes] = field(default_factory=dict, repr=False)  # by path in the output


def process(item: Item, request: Request) -> Result:
    data, bare = b"", Item(item.file, item.identity)
    try:
        data = contents(item.file) if item.data is None else item.data
        answer = understood(item.file, data, request).solved(request)
        pictures = overlays(answer, item)
    except GridsightError as error:
        pictures = thumbnail(data, item)
        shown = {"picture": next(iter(pictures))} if pictures else {}
        return Result(bare, failure(item.file, error) | shown, pictures)
    except Exception as error:  # a fault of ours on one input must not end a thousand others
        cause = GridsightError(f"Gridsight failed on this file ({error!r}): please report it")
        return Result(bare, failure(item.file, cause))
    overlay, *steps, closeup = pictures
    names = {"overlay": overlay, "step_pictures": steps, "closeup": closeup}
    return Result(bare, answer.to_json() | names, pictures)


def overlays(answer: Answer, item: Item) -> dict[str, bytes]:
    from gridsight.drawing.saving import picture_names

    assert answer.plan
    pictures = {}
    first = Path(own_name(item.file, "hints.jpg", item.identity))
    for step, name in picture_names(answer.plan, first).items():
        picture = api.overlay(answer.reading or answer.state, answer.plan, step, longest=LONGEST)
        pictures[f"{'overlays' if step is None else 'steps'}/{name}"] = encoded(picture, ".jpg")
    closeup = api.overlay(answer.reading or answer.state, answer.plan, crop=True, longest=CLOSEUP)
    return pictures | {f"closeups/{first}": encoded(closeup, ".jpg")}


def thumbnail(data: bytes, item: Item) -> dict[str, bytes]:
    """What an image that could not be read shows, if it is an image at all."""
    from PIL import Image

    from gridsight.vision.loading import load

    with suppress(GridsightError):
        small = Image.fromarray(load(data).reduced(THUMBNAIL)[0])
        return {
            f"unread/{own_name(item.file, 'unread.jpg', item.identity)}": encoded(small, ".jpg")
        }
    return {}
