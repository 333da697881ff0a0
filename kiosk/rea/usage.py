"""What a story reads, writes and shows, noted as it is compiled, for `kiosk.rea.lint`."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from kiosk.rea.diagnostics import Diagnostic
from kiosk.rea.expressions import Expression
from kiosk.rea.source import Position
from kiosk.rea.syntax.nodes import Node

AssetKind = Literal["image", "audio", "video"]


class AssetUse(NamedTuple):
    kind: AssetKind
    name: str
    position: Position


@dataclass
class StoryUsage:
    domains: Mapping[str, str] = field(default_factory=dict)
    """The story's own names for `story` and its like."""
    expressions: list[Expression] = field(default_factory=list)
    written: set[tuple[str, ...]] = field(default_factory=set)
    assets: list[AssetUse] = field(default_factory=list)
    sensors: dict[str, Position] = field(default_factory=dict)
    """Where each kind of device is required, or else first used."""
    skipped: list[Node] = field(default_factory=list)
    """What another reader would play, and this one does not."""
    unknown_names: Mapping[Diagnostic, tuple[str, Iterable[str]]] = field(default_factory=dict)
    """For a record of a name that names nothing: the name, and those that it could have been."""
