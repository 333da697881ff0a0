"""Changes to one story's bindings, made in memory, where a refusal costs nothing."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from hardware.events import TriggerEvent
from kiosk.engine.bindings import Binding, Bindings
from kiosk.package.story import Story
from kiosk.rea.definitions import CardDefinition
from kiosk.rea.patterns.pattern import Pattern
from kiosk.rea.patterns.pattern_set import PatternSet
from kiosk.site.bindings import rules
from kiosk.site.bindings.csv_file import CsvRow
from kiosk.site.bindings.names import card_name, described, quoted
from kiosk.site.bindings.rules import AlreadyBoundError, BindingError
from kiosk.text import NameIndex, counted


@dataclass(frozen=True)
class Imported:
    """What an import of bindings changed."""

    added: int
    unchanged: int
    removed: int
    warnings: list[str]

    def __str__(self) -> str:
        same = f", {self.unchanged:,} already there" if self.unchanged else ""
        removed = f", {self.removed:,} removed" if self.removed else ""
        return f"{counted(self.added, 'binding')} added{same}{removed}."


class Draft:
    def __init__(self, story: Story, stored: Sequence[Binding], url_prefix: str) -> None:
        self.story, self.cards = story, rules.cards_of(story)
        self._card_names = NameIndex(self.cards)
        self.site = Bindings(url_prefix=url_prefix)
        self.by_key = {self.key(binding): binding for binding in stored}
        self._before = frozenset(stored)

    def key(self, binding: Binding) -> tuple[str, str]:
        return self.site.key(binding.kind, binding.value)

    def add(self, binding: Binding, *, may_lack_card: bool = False) -> Binding:
        binding = rules.checked(self.story, binding)
        if not may_lack_card:
            rules.check_target(self.story, self.cards, self._card_names, binding)
        if taken := self.by_key.get(self.key(binding)):
            raise AlreadyBoundError(self.story, taken)
        self.by_key[self.key(binding)] = binding
        return binding

    def add_shown(self, card: str, event: TriggerEvent) -> tuple[Binding, str | None]:
        """Binds an input, perhaps with a warning. A tag goes by its UID: many share one text."""
        uid = event.details.get("uid")
        if uid == "":
            raise BindingError(rules.PHONE)
        said = Binding(event.kind, event.value, card)
        if taken := self.by_key.get(self.key(said)):
            raise AlreadyBoundError(self.story, taken)
        new = self.add(replace(said, value=str(uid)) if uid else said)
        return new, self.warning(said)

    def remove(self, binding: Binding) -> None:
        if self.by_key.get(self.key(binding)) == binding:
            del self.by_key[self.key(binding)]

    def warning(self, binding: Binding) -> str | None:
        """A warning if the story's own patterns give this value to another card."""
        for value in dict.fromkeys((self.site.bare(binding.kind, binding.value), binding.value)):
            fitting = self._pattern_set.fitting(value)
            for kind, card, pattern in self._patterns if fitting else ():
                if kind == binding.kind and card.id != binding.card and pattern in fitting:
                    return (
                        f"In the story itself, the {described(binding)} wakes "
                        f"{quoted(card_name(card))}. While it is bound, it does not."
                    )
        return None

    @cached_property
    def _patterns(self) -> list[tuple[str, CardDefinition, Pattern]]:
        return list(rules.patterns_of(self.story))

    @cached_property
    def _pattern_set(self) -> PatternSet:
        """The patterns, indexed: an import may try thousands of values on each."""
        return PatternSet([pattern for _, _, pattern in self._patterns])

    def take_in(self, rows: Sequence[CsvRow], *, replacing: bool) -> dict[Binding, int]:
        """Adds rows, and gives each binding's row number. A `BindingError` names each bad one."""
        if replacing:
            self.by_key.clear()
        numbers: dict[Binding, int] = {}
        problems = []
        for row in rows:
            try:
                new = rules.checked(self.story, row.binding())
                if self.by_key.get(self.key(new)) != new:
                    self.add(new, may_lack_card=row.lacks_card or new in self._before)
                numbers.setdefault(new, row.number)
            except BindingError as error:
                other = isinstance(error, AlreadyBoundError) and numbers.get(error.taken)
                problems.append(f"Row {row.number}: {error}{f' See row {other}.' if other else ''}")
        if problems:
            raise BindingError(*problems)
        return numbers

    def report(self, numbers: dict[Binding, int]) -> Imported:
        added = [binding for binding in numbers if binding not in self._before]
        warned = ((numbers[new], rules.doubt_about(new) or self.warning(new)) for new in added)
        return Imported(
            added=len(added),
            unchanged=len(numbers) - len(added),
            removed=len(self._before.difference(self.by_key.values())),
            warnings=[f"Row {number}: {warning}" for number, warning in warned if warning],
        )
