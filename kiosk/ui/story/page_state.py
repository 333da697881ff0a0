"""Which part of a view is shown: the story, or an interruption of it.

The engine returns from a card as soon as the card has no more to ask. The screen stays on the
card until the visitor has read it.
"""

from collections import Counter
from dataclasses import dataclass, replace
from typing import Any, Self

from pydantic import BaseModel, ValidationError

from kiosk.engine import Reading
from kiosk.engine.commands import Command, Follow, PlayFromBag, Undo
from kiosk.engine.view import Block, Ending, ObjectiveView, Speaker, View

_ANSWER = "step", "result", "reason", "blocks", "card", "found_again", "just_achieved", "just_ended"
_OFF_THE_PAGE = *_ANSWER, "countdown", "vibration", "listening_for", "group"
_AMENDED = "page", "links", "choices", "previews", "can_undo"


@dataclass(frozen=True)
class PageState:
    """A view, and whether the story or an interruption of it is shown."""

    view: View
    in_aside: bool = False
    card: str | None = None
    """The card of the latest interruption. A handler's words have none."""
    from_bag: bool = False
    arriving: bool = False
    """Whether the interruption has only now begun."""
    gained: tuple[str, ...] = ()
    """The cards that the story's own page has just put in the Bag."""

    @classmethod
    def opening(cls, view: View) -> "PageState":
        return cls(view, view.interrupted, _card_of(view))

    def after(self, view: View, sent: Command | None) -> "PageState":
        """The state for the next view, which answers `sent` or else an input."""
        printed = any(block.aside for block in view.blocks) and not isinstance(sent, Undo)
        # A card that waits at an optional menu gives way to the next find.
        is_replaced = self.view.find and (
            view.find.card != self.view.find.card if view.find else printed
        )
        # An arrival, or the code that the story waits for, ends such a card and turns the page.
        has_moved_on = not (view.interrupted or printed) and _told(view) != _told(self.view)
        if self.view.interrupted and not (is_replaced or has_moved_on):
            card = _card_of(view) or self.card
            return PageState(view, view.interrupted or printed, card, self.from_bag)
        if view.interrupted or printed:
            return PageState(
                view, True, _card_of(view), isinstance(sent, PlayFromBag), arriving=True
            )
        if view.page == self.view.page or self.is_amended_by(view, sent):
            return replace(self, view=view, arriving=False)
        gained = () if isinstance(sent, Undo) else Counter(view.bag) - Counter(self.view.bag)
        return replace(PageState.opening(view), gained=tuple(gained))

    def is_amended_by(self, view: View, sent: Command | None) -> bool:
        """Whether a zone's edge or a tapped word has changed only some words or choices."""
        old = self.view
        if view.blocks or len(view.page) != len(old.page) or not isinstance(sent, Follow | None):
            return False
        return looks_the_same(old, replace(view, **{name: getattr(old, name) for name in _AMENDED}))

    def turned(self) -> "PageState":
        """The state that shows the story in place of a finished interruption, or the reverse."""
        return replace(self, in_aside=not self.in_aside, arriving=False)

    @property
    def aside(self) -> tuple[Block, ...]:
        """The interruption's blocks, without the mark of its own card."""
        blocks = tuple(block for block in self.view.page if block.aside)
        return blocks[1:] if _card_of(self.view) else blocks

    @property
    def shows_aside(self) -> bool:
        """Whether an interruption is shown. One with no words or card leaves the story up."""
        return self.in_aside and bool(self.aside or self.card)

    @property
    def blocks(self) -> tuple[Block, ...]:
        return self.aside if self.shows_aside else _told(self.view)

    @property
    def fresh(self) -> int:
        """How many blocks, at the end of `blocks`, came with this view."""
        added = sum(block.aside == self.in_aside for block in self.view.blocks)
        return min(added, len(self.blocks))


def looks_the_same(one: View, other: View) -> bool:
    """Whether they differ only in the answer to a command, or in what is drawn over the page."""
    if one.group:
        # Other readers draw from the decks too.
        other = replace(other, decks=one.decks)
    return one == replace(other, **{name: getattr(one, name) for name in _OFF_THE_PAGE})


def _told(view: View) -> tuple[Block, ...]:
    """The story's own blocks."""
    return tuple(block for block in view.page if not block.aside)


def _card_of(view: View) -> str | None:
    first = next((block for block in view.page if block.aside), None)
    return first.source if first and first.kind == "card" else None


@dataclass(frozen=True)
class InterludeContent:
    """What an interlude shows. With none of these, it is a world's opening."""

    prose: tuple[Block, ...] = ()
    ended: Ending | None = None
    objectives: tuple[ObjectiveView, ...] = ()
    speaker: Speaker | None = None
    """Whose portrait goes with the prose."""


class SavedPage(BaseModel, frozen=True):
    """The page that is up and its unread interludes, of which the engine knows nothing."""

    in_aside: bool
    card: str | None
    from_bag: bool
    walking: bool = False
    reign_interludes: tuple[InterludeContent, ...] = ()
    reign_news: tuple[Block, ...] = ()
    world_interludes: tuple[InterludeContent, ...] = ()

    @classmethod
    def load(cls, data: object) -> Self | None:
        """Reads what `dump` gave. None if it is missing or damaged."""
        try:
            return cls.model_validate(data)
        except ValidationError:
            return None

    def dump(self) -> dict[str, Any]:
        return self.model_dump(mode="json", exclude_defaults=True)

    def translated(self, reading: Reading) -> Self:
        """A copy with its interludes in the reading's language, which may have changed."""
        chronicle = reading.chronicle()
        objectives = {each.id: each for each in chronicle.objectives}
        names = {each.id: each.name for each in chronicle.characters}
        deaths = {(each.meter, each.side): each for each in chronicle.deaths}

        def interlude(old: InterludeContent) -> InterludeContent:
            if ended := old.ended:
                death = ended.death and deaths.get((ended.death.meter, ended.death.side))
                unit = next((each.unit for each in chronicle.longest), ended.unit)
                ended = replace(ended, death=death or ended.death, unit=unit)
            achieved = tuple(objectives.get(each.id, each) for each in old.objectives)
            if speaker := old.speaker:
                speaker = replace(speaker, name=names.get(speaker.id, speaker.name))
            return InterludeContent(reading.translated(old.prose), ended, achieved, speaker)

        return self.model_copy(
            update={
                "reign_interludes": tuple(map(interlude, self.reign_interludes)),
                "reign_news": reading.translated(self.reign_news),
                "world_interludes": tuple(map(interlude, self.world_interludes)),
            }
        )

    def page(self, view: View) -> PageState:
        page = PageState.opening(view)
        # An edit to the story may have taken the interruption off the page.
        if not (view.interrupted or any(block.aside for block in view.page)):
            return page
        in_aside = self.in_aside or view.interrupted
        return replace(page, in_aside=in_aside, card=self.card, from_bag=self.from_bag)
