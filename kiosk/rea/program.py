"""A compiled and linked story, and what it was seen to read, write and show."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Literal, NamedTuple
from zlib import crc32

from kiosk.diagnostics import Diagnostic
from kiosk.rea.definitions import (
    CardDefinition,
    CountedQuestion,
    DeckDefinition,
    Function,
    Handler,
    MapDefinition,
    MeterDefinition,
    Objective,
    RoleDefinition,
    RouteDefinition,
    StateMachine,
)
from kiosk.rea.expressions import Expression, Template
from kiosk.rea.instructions import Anchor, Cycle, Deal, Extent, Instruction, Pay, Routine, Transfer
from kiosk.rea.source import Position
from kiosk.rea.syntax.lexical import heading_anchors, identifier
from kiosk.rea.syntax.nodes import Node
from kiosk.rea.worlds import GENERATED

if TYPE_CHECKING:
    from kiosk.worlds.model import World


MediaKind = Literal["image", "audio", "video"]
AssetKind = Literal[MediaKind, "subtitles"]


class AssetUse(NamedTuple):
    kind: AssetKind
    name: str
    position: Position


@dataclass
class StoryUsage:
    """What a story reads, writes and shows, noted as it is compiled, for `kiosk.rea.lint`."""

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
    """For each diagnostic of an unknown name: the name, and those that it could have been."""


@dataclass(frozen=True)
class About:
    """What a package says of its story."""

    id: str = ""
    """Empty unless the manifest gives one."""
    title: str = ""
    version: str = ""
    language: str = "en"
    has_one_role: bool = False
    """Whether a lone reader has only the first role, and not all of them."""
    context_names: Mapping[str, str] = field(default_factory=dict)
    """The story's own names for paths under `context.`."""


@dataclass(eq=False)
class Program:
    about: About
    parts: dict[str, Routine] = field(default_factory=dict)
    routines: dict[str, Routine] = field(default_factory=dict)
    """By name, all that a save can stand in."""
    cards: dict[str, CardDefinition] = field(default_factory=dict)
    decks: dict[str, DeckDefinition] = field(default_factory=dict)
    meters: dict[str, MeterDefinition] = field(default_factory=dict)
    objectives: dict[str, Objective] = field(default_factory=dict)
    loose_cards: list[CardDefinition] = field(default_factory=list)
    """Those of no deck, by falling priority and then as declared."""
    triggered: dict[str, list[CardDefinition]] = field(default_factory=dict)
    """By kind of input, in the same order."""
    sets: dict[str, Template] = field(default_factory=dict)
    """The author's own, with their names."""
    roles: dict[str, RoleDefinition] = field(default_factory=dict)
    questions: list[CountedQuestion] = field(default_factory=list)
    """As they are written."""
    exclusives: list[Extent] = field(default_factory=list)
    has_group_commands: bool = False
    handlers: dict[tuple[str, tuple[str, str] | None], list[Handler]] = field(default_factory=dict)
    """By event and subject."""
    functions: dict[str, dict[str, Function]] = field(default_factory=dict)
    """By name, then by the file that defines it."""
    modules: set[str] = field(default_factory=set)
    aliases: dict[str, dict[str, str]] = field(default_factory=dict)
    """The module that each `{use}` binds: by its alias, then by the file that uses it."""
    machines: dict[str, StateMachine] = field(default_factory=dict)
    cycles: dict[str, Cycle] = field(default_factory=dict)
    maps: dict[str, MapDefinition] = field(default_factory=dict)
    presets: Mapping[str, object] = field(default_factory=dict)
    """From `reast.json`: JSON values, by the paths of their variables."""
    places: dict[str, Expression] = field(default_factory=dict)
    """The area of each zone and waypoint."""
    routes: dict[str, RouteDefinition] = field(default_factory=dict)
    required: frozenset[str] = frozenset()
    """The kinds of device that the story says it cannot do without."""
    sensors: frozenset[str] = frozenset()
    """Those that it requires, waits for or reads, or whose input an option or handler takes."""
    handled_kinds: frozenset[str] = frozenset()
    """The kinds of input that have an `{on}` handler."""
    phrases: tuple[str | None, ...] = ()
    """The patterns that speech is matched against. None stands for any words at all."""
    worlds: dict[str, World] = field(default_factory=dict)
    """Those that can be played, by their keys."""
    broken_worlds: Collection[str] = ()
    """The ids of those that cannot."""
    boons: dict[str, list[str]] = field(default_factory=dict)
    """By a world's key, the cards that stand for its triggers."""
    passages: dict[str, tuple[Routine, range]] = field(default_factory=dict)
    """The code of each, by a key that is the same in every language. Empty with no translations."""
    wording: dict[str, str] = field(default_factory=dict)
    """How the story's string values are printed in this language."""
    diagnostics: list[Diagnostic] = field(default_factory=list)
    usage: StoryUsage = field(default_factory=StoryUsage)

    @property
    def entry(self) -> Routine:
        return next(iter(self.parts.values()))

    @cached_property
    def line_hashes(self) -> list[int]:
        """The hashes of the lines, sorted so that the first few are a fair sample of the story."""
        lines = (
            line for part in self.parts.values() for line in part.position.file.text.split("\n")
        )
        return sorted({crc32(line.strip().encode(errors="replace")) for line in lines} - {0})

    @property
    def input_kinds(self) -> frozenset[str]:
        """Every kind of device that anything in the story could use."""
        return self.sensors.union(self.triggered)

    @property
    def is_only_worlds(self) -> bool:
        return GENERATED in self.parts

    @cached_property
    def uses_bag(self) -> bool:
        """Whether anything could ever put a card or a coin in the Bag."""
        return any(
            (isinstance(step, Transfer) and step.gives)
            or (isinstance(step, Pay) and step.earns)
            or (isinstance(step, Deal) and step.dealing.to_bag)
            for step in self.steps()
        )

    def steps(self) -> Iterator[Instruction]:
        """The code of every routine, in no order that a reading takes."""
        return (step for routine in self.routines.values() for step in routine.code)

    def find_world(self, name: str) -> str | None:
        """The key of the world that has this id, or this key."""
        by_id = (key for key, world in self.worlds.items() if identifier(world.id) == name)
        return next(by_id, name if name in self.worlds else None)

    def fault_of_world(self, name: str) -> str:
        """The code that says why `find_world` does not find it."""
        return "link/broken-world" if name in self.broken_worlds else "link/unknown-world"

    def note_sensors(self, kinds: Iterable[str], position: Position) -> None:
        for kind in kinds:
            if kind not in self.sensors:
                self.sensors |= {kind}
                self.usage.sensors.setdefault(kind, position)

    def find_anchor(self, name: str, *nearest: Routine) -> Anchor | None:
        """Finds an anchor in the given routines, or else in any part."""
        for routine in nearest:
            if name in routine.anchors:
                return routine.anchors[name]
        if name in self.anchors:
            return self.anchors[name]
        slugs = heading_anchors(name)
        return self.find_anchor(slugs[0], *nearest) if slugs and slugs[0] != name else None

    def find_part(self, target: str) -> tuple[Routine | None, str]:
        """The part that `story/name.rea:scene` names, and the scene."""
        path, _, scene = identifier(target).replace("#", ":").partition(":")
        path = path.strip().replace("\\", "/").removeprefix("./")
        part = self.parts.get(path) or self._parts_by_loose_name.get(path.lower())
        return part, scene.strip(": ")

    @property
    def uses_groups(self) -> bool:
        """Whether several readers would have anything to do with each other."""
        return (
            self.has_group_commands
            or any(map(self.is_group_deck, self.decks))
            or any(path[0] == "shared" for path in self.usage.written)
            or bool(self.roles)
        )

    def is_group_deck(self, deck: str | None) -> bool:
        return deck in self.decks and self.decks[deck].scope == "group"

    def find_function(self, name: str, file: str) -> Function | None:
        """Finds a function: the file's own, or else for a card in a `deck/` folder a part's."""
        alias, _, name = name.rpartition(".")
        by_file = self.functions.get(name, {})
        if alias:
            return by_file.get(self.aliases.get(alias, {}).get(file, ""))
        others = (each for path, each in by_file.items() if not {path, file} & self.modules)
        return by_file.get(file) or next(others, None)

    @cached_property
    def anchors(self) -> dict[str, Anchor]:
        """The anchors of the parts. Of two with one name, the first counts."""
        parts = reversed(self.parts.values())
        return {name: anchor for part in parts for name, anchor in part.anchors.items()}

    @cached_property
    def deck_cards(self) -> dict[str, frozenset[str]]:
        """The ids of each deck's cards."""
        return {id: frozenset(card.id for card in deck.cards) for id, deck in self.decks.items()}

    @cached_property
    def handled_events(self) -> frozenset[str]:
        """The events that have an `{on}` handler, whatever its subject."""
        return frozenset(event for event, _ in self.handlers)

    @cached_property
    def has_speakers(self) -> bool:
        return any(card.speaker for card in self.cards.values())

    @cached_property
    def characters(self) -> tuple[str, ...]:
        """The characters that are defined, then the speakers that are only named."""
        defined = (card.id for card in self.cards.values() if card.set == "character")
        speakers = (card.speaker for card in self.cards.values() if card.speaker)
        return tuple(dict.fromkeys((*defined, *speakers)))

    @cached_property
    def _parts_by_loose_name(self) -> dict[str, Routine]:
        return {
            spelling.lower(): part
            for path, part in reversed(self.parts.items())
            for spelling in (path, path.rpartition("/")[2])
        }


def spoken_name(card_id: str) -> str:
    """What stands in for a name that the author did not give."""
    return card_id.replace("_", " ")
