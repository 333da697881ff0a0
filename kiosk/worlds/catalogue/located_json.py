"""JSON in which every value knows where it stands."""

import json
import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any
from unicodedata import normalize

from kiosk.text import json_advice

DEEPEST = 100

_TOKEN = re.compile(r'"[^"\\]*(?:\\.[^"\\]*)*"|[{}\[\]]|[^\s{}\[\],:"]+', re.DOTALL)
_UNSEEN = re.compile(r"\x1b\[[0-9;]*m|[\0-\x08\x0b-\x1f\x7f]")
_DECODER = json.JSONDecoder(strict=False, parse_int=float)


@dataclass(frozen=True)
class Document:
    name: str
    text: str

    def line_and_column(self, offset: int) -> tuple[int, int]:
        line = bisect_right(self._line_starts, offset)
        return line, offset - self._line_starts[line - 1] + 1

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(end.end() for end in re.finditer("\n", self.text))]


@dataclass(eq=False)
class JsonNode:
    """A JSON value and its place, which for a member is its key's. Whole numbers are `int`s."""

    document: Document
    offset: int = 0
    parent: "JsonNode | None" = field(default=None, repr=False)
    key: str | int = ""
    value: "dict[str, JsonNode] | list[JsonNode] | str | float | None" = None

    @property
    def path(self) -> str:
        """The way to this value, such as `$.cardTemplates["Soft Mud"].keywords[0]`."""
        if self.parent is None:
            return "$"
        if isinstance(self.key, str) and self.key.isidentifier():
            return f"{self.parent.path}.{self.key}"
        return f"{self.parent.path}[{json.dumps(self.key, ensure_ascii=False)}]"

    @property
    def members(self) -> "dict[str, JsonNode]":
        return self.value if isinstance(self.value, dict) else {}

    @property
    def items(self) -> "list[JsonNode]":
        return self.value if isinstance(self.value, list) else []

    def get(self, key: str) -> "JsonNode | None":
        """The member with this key. One that is `null` counts as left out."""
        member = self.members.get(key)
        return member if member and member.value is not None else None

    def at(self, *keys: str | int) -> "JsonNode":
        """What stands at this path, or the nearest thing to it that exists."""
        node = self
        for key in keys:
            if isinstance(key, str) and key in node.members:
                node = node.members[key]
            elif isinstance(key, int) and key < len(node.items):
                node = node.items[key]
            else:
                break
        return node

    def plain(self) -> Any:
        if isinstance(self.value, dict):
            return {key: member.plain() for key, member in self.value.items() if self.get(key)}
        if isinstance(self.value, list):
            return [item.plain() for item in self.value]
        return self.value


class NotJsonError(Exception):
    def __init__(self, where: JsonNode, message: str, hint: str = "") -> None:
        super().__init__(message)
        self.where = where
        self.hint = hint


def parse(document: Document) -> tuple[JsonNode, list[JsonNode]]:
    """The top value, and the members whose key their object already had. The first one counts."""
    try:
        _DECODER.decode(document.text)
    except json.JSONDecodeError as error:
        message = f"This is not valid JSON: {error.msg[0].lower()}{error.msg[1:]}"
        where, advice = JsonNode(document, error.pos), json_advice(error)
        hint = advice and f"{advice[0].upper()}{advice[1:]}."
        raise NotJsonError(where, f"{message.removesuffix(' at')}.", hint) from error
    except RecursionError as error:
        raise _too_deep(JsonNode(document)) from error
    tokens, repeats = _TOKEN.finditer(document.text), list[JsonNode]()
    first = next(tokens)
    return _fill(JsonNode(document, first.start()), first[0], tokens, repeats, 1), repeats


def _fill(
    node: JsonNode, token: str, tokens: Iterator[re.Match[str]], repeats: list[JsonNode], depth: int
) -> JsonNode:
    if token not in "{[":
        node.value = _scalar(token)
        return node
    if depth > DEEPEST:
        raise _too_deep(JsonNode(node.document, node.offset))
    node.value = {} if token == "{" else []
    while (first := next(tokens))[0] not in "]}":
        child = JsonNode(node.document, first.start(), node)
        if isinstance(node.value, list):
            child.key = len(node.value)
            node.value.append(child)
        else:
            child.key, first = str(_scalar(first[0])), next(tokens)
            if node.value.setdefault(child.key, child) is not child:
                repeats.append(child)
        _fill(child, first[0], tokens, repeats, depth + 1)
    return node


def _scalar(token: str) -> str | float | None:
    value: str | float | None = _DECODER.decode(token)
    if isinstance(value, str):
        # Editors differ in how they store an accent, and JSON can spell half a character.
        text = normalize("NFC", value.encode(errors="replace").decode())
        return _UNSEEN.sub("", text).replace("\t", " ").replace("\xa0", " ")
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _too_deep(where: JsonNode) -> NotJsonError:
    return NotJsonError(where, f"This is nested deeper than the limit of {DEEPEST}.")
