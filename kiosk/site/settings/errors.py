"""Says in one line what is wrong with a setting, and what is allowed."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, get_args

from pydantic import BaseModel, ValidationError
from pydantic.fields import FieldInfo

from kiosk.site.settings.model import SiteSettings
from kiosk.text import closest

LONGEST_QUOTE = 60
MAY_BE_SECRET = re.compile(r"^fleet\b(?!\.name)|passw|secret|://.*@", re.IGNORECASE)
"""Such a value or line is never quoted: a mistake is logged and shown."""

Key = Sequence[str | int]


class SettingsError(Exception):
    """A mistake in the settings. Its text is one line."""


def explain(
    error: ValidationError,
    model: type[BaseModel],
    table: Mapping[str, Any],
    under: Key = (),
    also_allowed: Iterable[str] = (),
) -> str:
    """The first mistake in `table`, which lies `under` a key. `also_allowed` are more keys."""
    # A misspelt key is also a missing one, and the spelling is the better clue.
    order = {"extra_forbidden": -1, "missing": 1}
    mistake = min(error.errors(), key=lambda each: order.get(each["type"], 0))
    place = _written_part(mistake["loc"], table)
    if mistake["type"] == "extra_forbidden":
        owner, _ = _innermost(model, place[:-1])
        allowed = [*fields_of(owner), *(also_allowed if len(place) == 1 else ())]
        return _unknown([*under, *place], allowed)
    if mistake["type"] == "missing" and isinstance(name := mistake["loc"][-1], str):
        _, field = _innermost(model, [*place, name])
        return f"{_dotted([*under, *place, name])} is missing. {_rule(field)}".strip()
    _, field = _innermost(model, place)
    key, rule = _dotted([*under, *place]), _rule(field)
    reason = mistake["msg"].removeprefix("Value error,").strip().rstrip(".")
    if isinstance(mistake["input"], dict) and mistake["type"] == "value_error":
        return f"{key}: {reason}."
    if rule and (mistake["type"] != "value_error" or reason in rule):
        reason = ""
    parts = (
        f"{key} cannot be {_quote(key, mistake['input'])}{f': {reason}' if reason else ''}.",
        _suggestion(mistake["input"], _choices(field.annotation if field else None), '"{}"'),
        rule,
    )
    return " ".join(filter(None, parts))


def not_a_table(name: str, value: object) -> str:
    return f"{name} cannot be {_quote(name, value)}. Allowed: one table, headed [{name}]."


def _unknown(key: Key, allowed: Sequence[str]) -> str:
    if len(key) > 1 and key[-1] in SiteSettings.model_fields:
        return f"{_dotted(key)} belongs at the top of the file, above the first [table]."
    parts = (
        f"{_dotted(key)} is not a setting.",
        _suggestion(key[-1], allowed, "{}"),
        f"Allowed: {', '.join(allowed)}.",
    )
    return " ".join(filter(None, parts))


def _suggestion(written: object, allowed: Iterable[str], form: str) -> str:
    close = closest(str(written).lower(), allowed)
    return f"Did you mean {form.format(close)}?" if close else ""


def _rule(field: FieldInfo | None) -> str:
    return f"Allowed: {field.description.rstrip('.')}." if field and field.description else ""


def _written_part(location: Key, value: Any) -> list[str | int]:
    """An error's location without Pydantic's own steps, such as the member of a union."""
    written = []
    for step in location:
        keys = range(len(value)) if isinstance(value, list) else value
        if isinstance(value, dict | list) and step in keys:
            written.append(step)
            value = value[step]  # type: ignore[index]
    return written


def _innermost(model: type[BaseModel], key: Key) -> tuple[type[BaseModel], FieldInfo | None]:
    """The innermost model and the innermost field on the way to a key."""
    field = None
    for step in key:
        if isinstance(step, str) and step in fields_of(model):
            field = fields_of(model)[step]
            model = next(filter(is_model, parts_of(field.annotation)), model)
    return model, field


def fields_of(model: type[BaseModel]) -> dict[str, FieldInfo]:
    return {field.alias or name: field for name, field in model.model_fields.items()}


def is_model(annotation: object) -> bool:
    return isinstance(annotation, type) and BaseModel in getattr(annotation, "__mro__", ())


def _choices(annotation: object) -> list[str]:
    return [part for part in parts_of(annotation) if isinstance(part, str)]


def parts_of(annotation: object) -> Iterator[Any]:
    yield annotation
    for argument in get_args(annotation):
        yield from parts_of(argument)


def _dotted(key: Key) -> str:
    """A key as it is shown. Places in a list are counted from 1."""
    steps = (f"[{step + 1}]" if isinstance(step, int) else f".{step}" for step in key)
    return "".join(steps).removeprefix(".")


def _quote(key: str, value: object) -> str:
    text = json.dumps(value, ensure_ascii=False, default=str)
    if MAY_BE_SECRET.search(f"{key} {text}"):
        return "as it is written"
    return text if len(text) <= LONGEST_QUOTE else f"{text[:LONGEST_QUOTE]}…"
