"""Settings as a form, drawn from their models, so that any adapter's can be changed by touch."""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum
from pathlib import PurePath
from typing import Any, Literal, get_args, get_origin

from pydantic import BaseModel
from pydantic.fields import FieldInfo
from pydantic_core import to_jsonable_python

from kiosk.site.settings.errors import fields_of, is_model, parts_of

_NUMBER = re.compile(r"[-+]?(0x[0-9a-f]{1,12}|\d{1,15}([.,]\d*)?|[.,]\d+)", re.IGNORECASE)


@dataclass(frozen=True)
class Setting:
    name: str
    field: FieldInfo
    written: Any
    """None if it is left out."""

    @property
    def title(self) -> str:
        return self.field.title or self.name.replace("_", " ").capitalize()

    @property
    def rule(self) -> str:
        words = (self.field.description or "").rstrip(".").replace("`", "")
        return words and f"{words[0].upper()}{words[1:]}."

    @property
    def value(self) -> Any:
        """What is in force, as JSON."""
        value = self.written
        if value is None and not self.field.is_required():
            value = self.field.get_default(call_default_factory=True, validated_data={})
        return to_jsonable_python(value, fallback=str)

    @property
    def is_switch(self) -> bool:
        return self.field.annotation is bool

    @property
    def is_number(self) -> bool:
        return not self._is_list and not self._is_text and bool({int, float} & set(self._types))

    @property
    def choices(self) -> list[Any]:
        """The values to choose from, if they are few. None among them leaves it out."""
        choices: list[Any] = []
        for part in parts_of(self.field.annotation):
            if get_origin(part) is Literal:
                choices += get_args(part)
            elif isinstance(part, type) and issubclass(part, Enum):
                choices += [member.value for member in part]
            elif part is bool:
                choices += [True, False]
        if not choices or self._is_list or self._is_text or self.is_number:
            return []
        return [None, *choices] if type(None) in self._types else choices

    @property
    def each(self) -> type[BaseModel] | None:
        """The model of its entries, if it is a list of tables."""
        return next(filter(is_model, self._types), None) if self._is_list else None

    def in_words(self, value: object) -> str:
        if isinstance(value, bool):
            return "On" if value else "Off"
        if value is None or value in ("", []):
            return "Not set"
        if self.each and isinstance(value, list):
            return str(len(value))
        return self.as_typed(value)

    def as_typed(self, value: object) -> str:
        match value:
            case None:
                return ""
            case str():
                return value
            case int() if f"0x{value:02X}" in self.rule:
                return f"0x{value:02X}"
            case float() if value.is_integer():
                return str(int(value))
            case list() if not any(isinstance(each, list | dict) for each in value):
                return ", ".join(map(self.as_typed, value))
        return json.dumps(value, ensure_ascii=False)

    def read(self, typed: str) -> object:
        """The value that is meant. What means nothing is passed on, for the model to refuse."""
        if not (text := typed.strip()):
            return None
        if text[0] in "[{" and (self._is_list or dict in self._types or not self._is_text):
            with suppress(ValueError, RecursionError):
                return json.loads(text)
        if self._is_list:
            between = r"\s*,\s*" if self._is_text else r"(?:[\s,;×]|(?<!\b0)x)+"
            return [self._read_one(each) for each in re.split(between, text.strip("[]")) if each]
        return self._read_one(text)

    def _read_one(self, text: str) -> object:
        if self._is_text or not _NUMBER.fullmatch(text):
            return text[1:-1] if len(text) > 1 and text[0] == text[-1] == '"' else text
        if "x" in text.lower():
            return int(text, 16)
        number = float(text.replace(",", "."))
        return int(number) if number.is_integer() else number

    @property
    def _types(self) -> list[Any]:
        kinds = (get_origin(part) or part for part in parts_of(self.field.annotation))
        return [kind for kind in kinds if isinstance(kind, type)]

    @property
    def _is_list(self) -> bool:
        return any(issubclass(kind, list | tuple | set | frozenset) for kind in self._types)

    @property
    def _is_text(self) -> bool:
        plain = (kind for kind in self._types if not issubclass(kind, Enum))
        return any(issubclass(kind, str | PurePath) for kind in plain)


def form_of(model: type[BaseModel], table: Mapping[str, Any]) -> list[Setting]:
    return [Setting(name, field, table.get(name)) for name, field in fields_of(model).items()]
