"""Streamlit takes a component's script as one string, so ES modules are joined here."""

import re
from pathlib import Path

IMPORT = re.compile(r'^import \{[^}]*\} from "(\.[^"]+)";\n', re.MULTILINE)


def bundle(*entries: Path) -> str:
    """These modules and all that they import by `import { a } from "./b.js";`, each once.

    They share one scope afterwards, so their top-level names must differ.
    """
    sources: dict[Path, str] = {}

    def add(path: Path) -> None:
        if path not in sources:
            text = path.read_text(encoding="utf-8")
            for imported in IMPORT.findall(text):
                add((path.parent / imported).resolve())
            sources[path] = IMPORT.sub("", text)

    for entry in entries:
        add(entry.resolve())
    return "\n".join(sources.values())
