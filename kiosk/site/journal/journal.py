"""Counts what happens in each visit, and writes seldom."""

import asyncio
import logging
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from copy import deepcopy
from datetime import date

from kiosk.engine.bindings import Bindings
from kiosk.engine.commands import Advance, Arrive, Equip, Input, Locate, Measure, TypeCode
from kiosk.engine.state.step_log import StepEvent, StoryPosition
from kiosk.engine.view import View
from kiosk.package.story import Story
from kiosk.rea.definitions import CardDefinition, CountedQuestion
from kiosk.rea.input_kinds import PROP
from kiosk.rea.program import About, Program, spoken_name
from kiosk.site.journal.store import in_progress, write
from kiosk.site.journal.trigger_history import MOST_ENTRIES
from kiosk.site.journal.visit_counts import START, Outline, VisitCounts, day_of, plain, subject
from kiosk.site.observed_visit import ObservedVisit
from kiosk.storage.store import Store, StoreError

WRITE_SECONDS = 60
"""How often a visit in progress is written, if it has changed. Flash wears out."""
LONGEST_GAP = 30 * 60
"""A longer wait between two steps is no part of a visit's length: the kiosk was put down."""
MOST_UNWRITTEN = 200
BY_HAND = "touch"
"""The kind of a typed code or an "I am here", which must not hide a label that has fallen off."""

log = logging.getLogger(__name__)


class Journal:
    """Counts one visit after another. Once it is made, only `run` and `flush` touch the disk."""

    def __init__(
        self,
        store: Store,
        clock: Callable[[], float] = time.monotonic,
        today: Callable[[], date] = date.today,
    ) -> None:
        self._store, self._clock, self._today = store, clock, today
        self._current = in_progress(store)
        self._written = deepcopy(self._current)
        self._is_tentative = False
        self._over: deque[VisitCounts] = deque(maxlen=MOST_UNWRITTEN)
        self._stepped_at = clock()
        self._paused_at: float | None = None
        self._program = Program(About())
        self._worlds = self._program.worlds
        self._questions: list[CountedQuestion] = []
        self._ended = asyncio.Event()
        self._writing = asyncio.Lock()

    def begin(
        self, visit: ObservedVisit, *, by_input: bool = False, named_as: Story | None = None
    ) -> None:
        """Starts counting, or goes on with the last visit if this resumes it or it had not moved.

        One begun `by_input` counts only from its first step, since the input may be a stray one.
        The title and the cards' names come from `named_as`, the story in its first language.
        """
        self._program = visit.story.program
        self._worlds = self._program.worlds | (named_as or visit.story).program.worlds
        self._questions = _questions(self._program, (named_as or visit.story).program)
        outline = _outline(visit.story, visit.bindings, named_as or visit.story)
        last = self._current
        if not (last and last.story.id == outline.id and (visit.resumed or last.stop == START)):
            self.end()
        if not self._current:
            self._is_tentative = by_input
        self._current = counts = self._current or VisitCounts(outline, day_of(self._today()))
        counts.finished |= visit.view.waiting == "end"
        for block in visit.view.blocks:
            if block.kind == "card" and block.source:
                counts.play(block.source)
        self._stepped_at, self._paused_at = self._clock(), None

    def note_language(self, language: str) -> None:
        if self._current:
            self._current.language = plain(language)

    def carry_on(self) -> None:
        """Marks the visit that has just begun as going on with a reading that was counted."""
        if self._current:
            self._current.continued = True

    def observe(self, event: StepEvent) -> None:
        counts, command, view = self._current, event.command, event.view
        if counts is None or self._paused_at is not None:
            return
        for card in event.step_log.cards:
            counts.play(card)
        if view.result != "ok":
            if isinstance(command, Input | TypeCode):
                kind = command.kind if isinstance(command, Input) else BY_HAND
                counts.miss("no_match" if view.result == "refused" else view.result, kind)
            return
        if view.step == event.before.step:
            return
        if not isinstance(command, Advance | Measure | Equip):
            self._is_tentative &= isinstance(command, Input) and command.kind == PROP
            since, self._stepped_at = self._stepped_at, self._clock()
            if 0 < (gap := self._stepped_at - since) <= LONGEST_GAP:
                counts.seconds += gap
        for kind, card in _triggers(event):
            counts.trigger(kind, card)
        for question, answer in event.step_log.answers:
            counts.answer(self._questions[question], answer)
        for world, stage in event.step_log.games:
            if stage != "begun":
                counts.end_game(stage, self._worlds[world].name)
                # Worlds with no story have no last line, so a game played out is their ending.
                counts.finished |= self._program.is_only_worlds and stage != "gave up"
        counts.stop = _stop_in_game(view) or _stop_in_reign(view) or _stop(event.position)
        counts.finished |= view.waiting == "end"

    def pause(self) -> None:
        """Stops counting time, and whatever staff try, until `resume`."""
        if self._paused_at is None:
            self._paused_at = self._clock()

    def resume(self) -> None:
        if self._paused_at is not None:
            self._stepped_at += self._clock() - self._paused_at
            self._paused_at = None

    def end(self) -> None:
        """Adds the visit, if there is one, to the day on which it began."""
        if self._counted:
            self._over.append(self._counted)
            self._ended.set()
        self._current = None

    async def run(self) -> None:
        """Writes now and then until cancelled, and then writes what is left."""
        try:
            while True:
                with suppress(TimeoutError):
                    async with asyncio.timeout(WRITE_SECONDS):
                        await self._ended.wait()
                self._ended.clear()
                await self.flush()
        finally:
            await self.flush()

    async def flush(self) -> None:
        """Writes the counts. What cannot be written now waits for the next time."""
        # A write goes on in its thread when cancelled, so its bookkeeping must go on too.
        await asyncio.shield(self._write())

    @property
    def _counted(self) -> VisitCounts | None:
        return None if self._is_tentative else self._current

    async def _write(self) -> None:
        async with self._writing:
            if not self._over and self._counted == self._written:
                return
            over, counts = list(self._over), deepcopy(self._counted)
            self._over.clear()
            try:
                await asyncio.to_thread(write, self._store, over, counts)
            except StoreError:
                self._over.extendleft(reversed(over))
            except Exception:
                log.exception("The journal failed, and the story goes on without these counts")
            else:
                self._written = counts


def _questions(program: Program, named_as: Program) -> list[CountedQuestion]:
    """A story's questions, in the words of its first language if that asks the same ones."""

    def shape(of: Program) -> list[tuple[str | None, int]]:
        return [(question.card, len(question.answers)) for question in of.questions]

    return (named_as if shape(named_as) == shape(program) else program).questions


def _triggers(event: StepEvent) -> list[tuple[str, str]]:
    named = event.step_log.triggered
    match event.command:
        case TypeCode() | Arrive():
            return [(BY_HAND, card) for _, card in named] or [(BY_HAND, "")]
        case Input(kind=kind) if not named:
            return [(kind, "")]
        case Locate() if not named:
            return [("location", "")]
    return [*named]


def _stop_in_game(view: View) -> str | None:
    if view.worlds:
        return subject("passage", "world_select")
    return subject("game", view.game.world.name) if view.game else None


def _stop_in_reign(view: View) -> str | None:
    """The reign or death that a visit stands at. Its card is chance, and may be unseen."""
    reign, ended = view.reign, view.just_ended
    if view.interrupted:
        return None
    if ended:
        return subject("death", str(ended.number))
    return subject("reign", str(reign.number)) if reign else None


def _stop(position: StoryPosition) -> str:
    if position.card:
        return subject("card", position.card)
    if position.anchor:
        return subject("passage", position.anchor)
    return subject("part", position.part)


def _outline(story: Story, bindings: Bindings, named_as: Story) -> Outline:
    cards = story.program.cards
    triggers = {
        *((kind, card.id) for kind, woken in story.program.triggered.items() for card in woken),
        *((kind, card.id) for card in cards.values() for kind in card.activations),
        *((each.kind, each.card) for each in bindings if each.card in cards),
    }
    named = (named_as.program.cards.get(card.id, card) for card in cards.values())
    loose_first = sorted(named, key=lambda card: bool(card.deck))[:MOST_ENTRIES]
    return Outline(
        story.package.id,
        plain(named_as.package.title),
        {plain(card.id): plain(_name(card)) for card in loose_first},
        sorted(subject(*trigger) for trigger in triggers)[:MOST_ENTRIES],
    )


def _name(card: CardDefinition) -> str:
    """A card's name as written. One that is worked out could hold what a visitor typed."""
    written = card.properties.get("name")
    pieces = written if isinstance(written, tuple) else ()
    name = "".join(piece if isinstance(piece, str) else "…" for piece in pieces)
    return name if name.strip("… ") else spoken_name(card.id)
