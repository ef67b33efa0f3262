"""What `follow` said of a film, beside the truth."""

from collections import Counter
from collections.abc import Sequence

from bench.follow.film import Truth
from gridsight.engine.grid import Json


def outcomes(truth: Sequence[Truth], answers: Sequence[Json]) -> Counter[str]:
    """The combo counts from the first clear on."""
    true = [turn.state.to_json() for turn in truth]
    places = {str((p["board"], p["pieces"])): index for index, p in enumerate(true)}
    clears = [
        i for i in range(1, len(true)) if (true[i]["combo"] or 0) > (true[i - 1]["combo"] or 0)
    ]
    tally, times = Counter(positions=len(true)), Counter[int]()
    for answer in answers:
        index = places.get(str((answer["board"], answer["pieces"])))
        sure = not answer["doubtful"] and not answer["warnings"]
        if index is None or answer.get("score") not in (None, truth[index].score):
            tally["wrong in silence" if sure else "wrong and flagged"] += 1
            continue
        times[index] += 1
        if answer.get("combo") not in (None, true[index]["combo"]):
            tally["wrong combo"] += 1
        elif answer.get("combo") is None and clears and index >= clears[0]:
            tally["unknown combo"] += 1
    tally["once"] = sum(count == 1 for count in times.values())
    return tally
