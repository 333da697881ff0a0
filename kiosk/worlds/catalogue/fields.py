"""Reads the fields of a JSON object. One that is wrong gets an error and reads as its default."""

from collections.abc import Collection, Iterable

from kiosk.text import did_you_mean
from kiosk.worlds.catalogue.findings import Findings, quoted
from kiosk.worlds.catalogue.located_json import JsonNode

LARGEST = 9999

_SHAPES: dict[type, str] = {
    str: "text in quotes",
    int: "a whole number",
    bool: "true or false",
    list: "a list in [ ]",
    dict: "an object in { }",
}


def is_a(shape: type, node: JsonNode, label: str, findings: Findings) -> bool:
    if type(node.value) is not shape:
        subject = quoted(node.key) if node.key and isinstance(node.key, str) else "This"
        findings.error(label, node, f"{subject} must be {_SHAPES[shape]}.")
    return type(node.value) is shape


class FieldReader:
    """Reads one JSON object's fields. `label` is the rule that a wrong field breaks."""

    def __init__(self, node: JsonNode, label: str, findings: Findings) -> None:
        self.node = node
        self._label = label
        self._findings = findings
        self._is_object = is_a(dict, node, label, findings)

    def under(self, label: str) -> "FieldReader":
        """The same object, for a field that has a rule of its own."""
        return FieldReader(self.node, label, self._findings) if self._is_object else self

    def require(self, *keys: str) -> None:
        for key in keys:
            if self._is_object and not self.node.get(key):
                self._findings.error(self._label, self.node, f"{quoted(key)} is missing.")

    def member(self, key: str, shape: type) -> JsonNode | None:
        member = self.node.get(key)
        return member if member and is_a(shape, member, self._label, self._findings) else None

    def text(self, key: str, default: str = "") -> str:
        member = self.member(key, str)
        return str(member.value) if member else default

    def flag(self, key: str, default: bool = False) -> bool:
        member = self.member(key, bool)
        return bool(member.value) if member else default

    def number(self, key: str, default: int = 0, least: int = 0, most: int = LARGEST) -> int:
        member = self.member(key, int)
        if not member or not isinstance(member.value, int):
            return default
        if least <= member.value <= most:
            return member.value
        message = f"{quoted(key)} must be from {least:,} to the limit of {most:,}."
        self._findings.error(self._label, member, message)
        return default

    def one_of(self, key: str, allowed: Collection[str], default: str = "") -> str:
        member = self.member(key, str)
        if member and member.value not in allowed:
            message = f"{quoted(key)} cannot be {quoted(member.value)}."
            self._findings.error(self._label, member, message, f"Use one of: {', '.join(allowed)}.")
            return default
        return str(member.value) if member else default

    def items(self, key: str) -> list[JsonNode]:
        member = self.member(key, list)
        return member.items if member else []

    def members(self, key: str) -> dict[str, JsonNode]:
        member = self.member(key, dict)
        return member.members if member else {}

    def notice_typos(self, known: Iterable[str]) -> None:
        """Reports each unknown field that looks like a misspelling of one that was left out."""
        known = set(known)
        absent = known - set(self.node.members)
        for key, member in self.node.members.items():
            if key not in known and (hint := did_you_mean(key, absent, cutoff=0.85)):
                self._findings.warn(self._label, member, f"{quoted(key)} is ignored.", hint)
