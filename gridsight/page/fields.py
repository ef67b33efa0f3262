"""A game's options as the JSON that web/fields.js takes."""

from gridsight.engine.grid import Json
from gridsight.games.game import Option


def field_json(option: Option, value: object) -> Json:
    return {
        "key": option.key,
        "label": option.label,
        "help": option.help,
        "kind": "choice" if option.choices else type(option.default).__name__,
        "value": value,
        "placeholder": "?" if option.ask or option.default == 0 else str(option.default),
        "choices": [(choice, option.title_of(choice)) for choice in option.choices],
        "bounds": option.bounds,
    }
