"""`reast.json`: values for a story's variables, set for one site or one occasion."""

import json
from collections.abc import Iterator
from typing import NoReturn

from kiosk.diagnostics import Diagnostic
from kiosk.package.files import File, composed
from kiosk.package.text import read_text

NAME = "reast.json"


_LARGEST = 50_000


_DEEPEST = 20


def read_presets(file: File, diagnostics: list[Diagnostic]) -> dict[str, object]:
    """Reads the values, by their variables' paths. A bad file gives none, and a diagnostic."""
    text = read_text(file).text
    line = column = 1
    try:
        if len(text) > _LARGEST:
            raise ValueError(f"it is longer than {_LARGEST:,} characters")
        data = json.loads(text, parse_int=float, parse_constant=_no_number)
        if not isinstance(data, dict) or _depth(data) > _DEEPEST:
            raise ValueError(f"it must be one object, at most {_DEEPEST} deep")
    except (ValueError, RecursionError) as error:
        if isinstance(error, json.JSONDecodeError):
            line, column = error.lineno, error.colno
        message = f"{NAME} is ignored: {getattr(error, 'msg', error)}."
        diagnostics.append(
            Diagnostic("pkg/session-config-invalid", "error", file.path, line, column, message)
        )
        return {}
    return {
        path if path.startswith(("story.", "shared.", "part.")) else f"story.{path}": value
        for path, value in _leaves(data, "")
    }


def _no_number(word: str) -> NoReturn:
    raise ValueError(f"{word} is not a number")


def _leaves(data: dict[str, object], prefix: str) -> Iterator[tuple[str, object]]:
    for key, value in data.items():
        if isinstance(value, dict):
            yield from _leaves(value, f"{prefix}{composed(key)}.")
        else:
            yield prefix + composed(key), value


def _depth(data: object) -> int:
    inner = data.values() if isinstance(data, dict) else data if isinstance(data, list) else ()
    return 1 + max(map(_depth, inner), default=0)
