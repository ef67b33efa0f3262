"""Visits outlive their connections, so that a reload, or a tab that a phone drops, loses nothing.

A visit's name is in the page's address.
"""

import time
from collections import OrderedDict
from threading import Lock

from gridsight.page.hints.visit import Visit

KEPT_SECONDS = 12 * 3600
MOST_VISITS = 200
MOST_BYTES = 2**30


class Visits:
    def __init__(self) -> None:
        self.kept: OrderedDict[str, tuple[Visit, float]] = OrderedDict()  # the longest unused first
        self.lock = Lock()

    def find(self, name: str) -> Visit | None:
        with self.lock:
            visit, _ = self.kept.get(name, (None, 0))
        return visit and self.keep(visit)

    def keep(self, visit: Visit) -> Visit:
        """Note that it is in use, and forget those for which there is no more time or room."""
        with self.lock:
            self.kept[visit.name] = visit, time.time()
            self.kept.move_to_end(visit.name)
            weight = sum(other.weight for other, _ in self.kept.values())
            for name, (other, used) in list(self.kept.items())[:-1]:
                stale = used < time.time() - KEPT_SECONDS
                if stale or weight > MOST_BYTES or len(self.kept) > MOST_VISITS:
                    weight -= other.weight
                    del self.kept[name]
        return visit


VISITS = Visits()
