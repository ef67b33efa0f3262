"""What several games' sentences share."""

from collections.abc import Sequence


def listed(words: Sequence[str]) -> str:
    return " and ".join(filter(None, (", ".join(words[:-1]), words[-1])))
