"""What staff have tied to cards: a code, a tag, a phrase or a place. No save holds any of it."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple
from unicodedata import normalize
from urllib.parse import unquote

from kiosk.engine.values.geometry import Point, Shape
from kiosk.rea.definitions import CardDefinition
from kiosk.rea.input_kinds import LABELLED, input_kind
from kiosk.rea.labels import ShortCode, long_code, meanings_of, survey
from kiosk.rea.patterns.pattern import folded, trimmed, words_in
from kiosk.rea.program import Program

_UPC = re.compile("0?[0-9]{12}")
_UID = re.compile(r"[0-9a-f]{2}(?:[: -]?[0-9a-f]{2}){3,9}", re.IGNORECASE)


class Place(NamedTuple):
    """A circle on the globe, with its radius in metres."""

    latitude: float
    longitude: float
    radius: float


@dataclass(frozen=True)
class Binding:
    """One value of one kind of input, tied to a card."""

    kind: str
    value: str
    """A code, a tag's UID or text, a phrase, the name of a place, or what another device says."""
    card: str
    place: Place | None = None
    """A `location` with none is one of the story's own zones."""

    @property
    def code(self) -> str | None:
        """The digits that can be typed in place of a scan or a tap."""
        return long_code(self.value) if self.kind in LABELLED else None


class Bindings:
    """A story's bindings, looked up by input. Of two with the same value, the first holds."""

    def __init__(
        self, bindings: Iterable[Binding] = (), url_prefix: str = "", kept: Sequence[ShortCode] = ()
    ) -> None:
        self.url_prefix = url_prefix
        self.kept = kept
        """The codes of earlier versions' labels, which may still be on the wall. Newest first."""
        self._orphans: list[Binding] = []
        self._by_key: dict[tuple[str, str], Binding] = {}
        for binding in bindings:
            self._by_key.setdefault(self.key(binding.kind, binding.value), binding)

    def __iter__(self) -> Iterator[Binding]:
        return iter(self._by_key.values())

    def __len__(self) -> int:
        return len(self._by_key)

    def bare(self, kind: str, value: str) -> str:
        """Strips the site's URL prefix from a code or a tag's text."""
        prefix, text = self.url_prefix, trimmed(value)
        head, rest = text[: len(prefix)], text[len(prefix) :]
        has_prefix = kind in LABELLED and prefix and rest and head.lower() == prefix.lower()
        return unquote(rest) if has_prefix else value

    def key(self, kind: str, value: str) -> tuple[str, str]:
        """Gives a key that is equal for any two values that count as the same one."""
        text = normalize("NFC", trimmed(self.bare(kind, value)))
        if input_kind(kind).is_words:
            return kind, " ".join(words_in(text)) or text
        if kind == "nfc" and _UID.fullmatch(text):
            return kind, re.sub("[: -]", "", text).upper()
        return kind, min(spellings(kind, text), key=len)

    def find(
        self, kind: str, value: str, details: Mapping[str, str | float] | None = None
    ) -> Binding | None:
        """Finds an input's binding. A tag is known by its UID first, and then by its text."""
        if not self._by_key:
            return None
        uid = (details or {}).get("uid")
        by_uid = self._by_key.get(self.key(kind, str(uid))) if uid else None
        return by_uid or self._by_key.get(self.key(kind, value))

    def card_for(
        self, kind: str, value: str, details: Mapping[str, str | float] | None = None
    ) -> str | None:
        binding = self.find(kind, value, details)
        return binding.card if binding else None

    def meanings_of(self, typed: str) -> list[tuple[str, str]]:
        """Gives the kind and value of each binding whose code or value was typed."""
        digits, value = "".join(typed.split()), folded(typed)
        meant = [b for b in self if b.code and (b.code == digits or folded(b.value) == value)]
        return [(b.kind, b.value) for b in sorted(meant, key=lambda b: b.value != typed)]

    def meant_by(self, typed: str, program: Program) -> list[tuple[str, str]]:
        """The kinds and values that a typed code stands for, as it is printed now or was before."""
        digits, found = "".join(typed.split()), survey(program)
        if meanings := [*meanings_of(program, digits), *self.meanings_of(typed)]:
            return meanings
        earlier = [(kind, value) for code, kind, value in self.kept if code == digits]
        if known := [each for each in earlier if found.knows(*each) or self.find(*each)]:
            return [(kind, value) for kind, value in known if folded(value) == folded(known[0][1])]
        return [(kind, value) for kind, value in found.codes if long_code(value) == digits]

    def shares_code(self, binding: Binding, program: Program) -> bool:
        """Whether a binding's digits are by chance also those of another binding or label."""
        if not (code := binding.code):
            return False
        sharers = {(each.value, each.card) for each in (binding, *self) if each.code == code}
        labelled = {value for _, value in meanings_of(program, code)}
        return len(sharers) > 1 or bool(labelled - {binding.value})

    def within(self, program: Program) -> "Bindings":
        """Keeps the bindings whose cards this story has. The others become `orphans`."""
        cards = {card.id for card in bindable(program)} if self else ()
        live = Bindings((each for each in self if each.card in cards), self.url_prefix, self.kept)
        live._orphans = [each for each in self if each.card not in cards]
        return live

    @property
    def orphans(self) -> "Bindings":
        return Bindings(self._orphans, self.url_prefix)

    @cached_property
    def cards(self) -> Mapping[str, frozenset[str]]:
        """The ids of the bound cards, by kind of input."""
        kinds = {binding.kind for binding in self}
        return {kind: frozenset(b.card for b in self if b.kind == kind) for kind in kinds}

    @cached_property
    def places(self) -> Mapping[str, Shape]:
        named = ((each.value, each.place) for each in self if each.kind == "location")
        return {name: Shape("circle", (Point(*at[:2]),), at[2]) for name, at in named if at}

    @property
    def phrases(self) -> tuple[str, ...]:
        """The bound phrases, for a recogniser. Having no punctuation, each is its own pattern."""
        return tuple(
            phrase for kind, phrase in self._by_key if kind == "listen" and words_in(phrase)
        )


NO_BINDINGS = Bindings()


def bindable(program: Program) -> list[CardDefinition]:
    """The actions, and the cards outside decks that do something when played, as declared.

    A meter's ending is left out, unless its author has given it a trigger too.
    """
    endings = {card for meter in program.meters.values() for card in (meter.low, meter.high)}

    def is_used(card: CardDefinition) -> bool:
        subjects = ("card", card.id), ("set", card.set)
        return any(("use", subject) in program.handlers for subject in subjects)

    return [
        card
        for card in program.cards.values()
        if not card.deck
        and (card.trigger or card.id not in endings)
        and (card.set == "action" or card.has_body or card.trigger or is_used(card))
    ]


def spellings(kind: str, value: str) -> tuple[str, ...]:
    """The value, and if it is a UPC the other way in which scanners give it."""
    if kind != "scan" or not _UPC.fullmatch(value):
        return (value,)
    return value, value[1:] if len(value) == 13 else f"0{value}"


def uid_spellings(value: str) -> tuple[str, ...]:
    """The value, and if it is a tag's UID each way in which readers and phones write it."""
    if not _UID.fullmatch(value):
        return (value,)
    pairs = re.findall("[^: -]{2}", value)
    return value, *(separator.join(pairs) for separator in ("", ":", " ", "-"))


def is_only_chosen(card: CardDefinition) -> bool:
    """Whether a card is an action, which is never woken but takes the choice naming it."""
    return card.set == "action" and not card.trigger
