"""Does again what a recording says was done. The story or its places may have changed since.

A tap that does not fit is held for a while, as its card may only be late. Once the replay has left
the recording, the `AutoVisitor` answers whatever no recorded tap does.
"""

from bisect import bisect_left
from collections import Counter, deque
from collections.abc import Iterator
from dataclasses import replace
from difflib import SequenceMatcher
from itertools import islice
from typing import NamedTuple

from kiosk.engine.bindings import Bindings
from kiosk.engine.commands import Answer, Choose, Command, Equip, Follow, Input, Pick, TypeCode
from kiosk.engine.overrides import Overrides
from kiosk.engine.view import View
from kiosk.field.outcome import PlayedCard, WalkNote
from kiosk.field.recording import entries as logged
from kiosk.field.recording.file import Recording
from kiosk.field.replay.auto_visitor import in_words
from kiosk.field.replay.harness import ReplayHarness
from kiosk.package.story import Story
from kiosk.progress import as_phase

HOLD_SECONDS = 180
SLACK_SECONDS = 2
"""By which a card may be later than on the day, with nothing changed."""
TAPS_AHEAD = 3

_TAPS = Choose, Pick, Answer, Follow
_BY_THE_TESTER = *_TAPS, Input, TypeCode


class _Tap(NamedTuple):
    at: float
    command: Command
    after: str
    """The last card that had played on the day, if any."""
    plays: int
    """How often it had."""


def visits_of(story: Story, recording: Recording) -> list[logged.VisitBegun]:
    visits = (each for each in recording.entries if isinstance(each, logged.VisitBegun))
    return [visit for visit in visits if visit.story == story.package.id]


class RecordedReplay:
    def __init__(
        self,
        story: Story,
        recording: Recording,
        seed: int | None,
        bindings: Bindings | None,
        overrides: Overrides | None,
    ) -> None:
        self.harness = ReplayHarness(story, on_moved=self._catch_up)
        self._recording = recording
        self._seed, self._bindings, self._overrides = seed, bindings, overrides
        self.notes: list[WalkNote] = []
        self._on_the_day: list[PlayedCard] = []
        self._plays: Counter[str] = Counter()
        self._ahead: deque[_Tap] = deque()
        for entry in self._of_this_story():
            if isinstance(entry, logged.Fired):
                self._on_the_day += [PlayedCard(entry.at, card) for card in entry.cards]
                self._plays.update(entry.cards)
            elif isinstance(entry, logged.Given) and isinstance(entry.command, _BY_THE_TESTER):
                last = self._on_the_day[-1].card if self._on_the_day else ""
                self._ahead.append(_Tap(entry.at, entry.command, last, self._plays[last]))
        self._held: list[_Tap] = []
        self._lost: list[WalkNote] = []
        self._has_strayed = False
        self._overridden: set[str] = set()

    def run(self) -> None:
        harness, fixes = self.harness, iter(self._recording.track.fixes)
        notes = {note.number: note for note in self._recording.notes}
        for entry in as_phase("Replaying the walk", self._recording.entries):
            if isinstance(entry, logged.Restarted):
                harness.end()
            harness.wait_until(entry.at)
            if isinstance(entry, logged.Located):
                harness.locate(entry.fix, next(fixes))
            elif isinstance(entry, logged.Note) and entry.number in notes:
                self.notes.append(harness.remark(notes.pop(entry.number).title))
            else:
                harness.tick()
                self._replay_entry(entry)
            self._let_go(before=harness.now - HOLD_SECONDS)
            if not self._has_strayed and self._is_behind():
                self._has_strayed = True
                self._catch_up()
        self._let_go()

    def departures(self) -> tuple[WalkNote, ...]:
        then, now, found = self._on_the_day, self.harness.cards, list(self._lost)
        were, are = ([card for _, card in plays] for plays in (then, now))
        for change, a, b, c, d in SequenceMatcher(None, were, are, autojunk=False).get_opcodes():
            if change != "equal":
                found += [
                    WalkNote(at, f"{card} played here on the day, but not now.")
                    for at, card in then[a:b]
                ]
                found += [
                    WalkNote(at, f"{card} plays here now, but did not on the day.")
                    for at, card in now[c:d]
                ]
        return tuple(sorted(found, key=lambda remark: remark.at))

    def remarks(self) -> Iterator[str]:
        if names := ", ".join(sorted(self._overridden)):
            yield f"These places are as staff had overridden them on the day: {names}."

    def _of_this_story(self) -> Iterator[logged.WalkEntry]:
        is_ours = False
        for entry in self._recording.entries:
            if isinstance(entry, logged.VisitBegun):
                is_ours = entry.story == self.harness.story.package.id
            is_ours &= not isinstance(entry, logged.Restarted)
            if is_ours:
                yield entry

    def _replay_entry(self, entry: logged.WalkEntry) -> None:
        harness = self.harness
        match entry:
            case logged.VisitBegun():
                self._begin(entry)
            case logged.ReceiverStarted() | logged.Restarted():
                harness.restart_receiver()
            case logged.Paused():
                harness.pause()
            case logged.Resumed(site=site) if harness.visit:
                bindings, overrides = self._in_force(site)
                harness.visit.override(overrides)
                harness.visit.rebind(bindings)
                harness.carry_on()
            case logged.Given(command=Equip(kinds)) if harness.visit:
                harness.visit.set_available(kinds)
                harness.tick()
            case logged.Given(command=command) if harness.visit:
                self._give(command, harness.visit.view)

    def _begin(self, visit: logged.VisitBegun) -> None:
        self._let_go()
        self.harness.end()
        if visit.story == self.harness.story.package.id:
            bindings, overrides = self._in_force(visit.site)
            self.harness.begin(
                visit.now,
                visit.save,
                seed=visit.seed if self._seed is None else self._seed,
                kinds=visit.kinds,
                bindings=bindings,
                overrides=overrides,
            )

    def _in_force(self, site: logged.SiteChanges) -> tuple[Bindings, Overrides]:
        if self._overrides is None:
            self._overridden.update(site.overrides)
        return (
            site.bindings if self._bindings is None else self._bindings,
            site.overrides if self._overrides is None else self._overrides,
        )

    def _give(self, command: Command, view: View) -> None:
        self._has_strayed |= command.at not in (None, view.step)
        is_elsewhere = self._has_strayed and view.interrupted
        tap = self._ahead.popleft() if isinstance(command, _BY_THE_TESTER) else None
        if (
            tap
            and isinstance(command, _TAPS)
            and not (self._lands(tap, view) if is_elsewhere else _fits(command, view))
        ):
            self._held.append(tap)
            self._has_strayed = True
        else:
            self.harness.give(replace(command, at=None))
        if tap:
            self._catch_up()

    def _lands(self, tap: _Tap, view: View) -> bool:
        """Says whether a tap fits, and on the card that was meant: many offer the same words."""
        if not _fits(tap.command, view):
            return False
        played = [card for _, card in self.harness.cards]
        if view.interrupted and tap.after:
            return played[-1:] == [tap.after]
        return played.count(tap.after) >= tap.plays

    def _catch_up(self) -> None:
        self._give_held()
        self.harness.stand_in(self._needs_auto_visitor)
        self._give_held()

    def _give_held(self) -> None:
        while (visit := self.harness.visit) and not self._is_in_a_new_card(visit.view):
            if not (tap := next((t for t in self._held if self._lands(t, visit.view)), None)):
                return
            self._held.remove(tap)
            self.harness.give(replace(tap.command, at=None))

    def _needs_auto_visitor(self) -> bool:
        if not (visit := self.harness.visit) or self.harness.is_paused:
            return False
        if self._is_in_a_new_card(view := visit.view):
            return True
        held = any(self._lands(tap, view) for tap in self._held)
        coming = any(_fits(tap.command, view) for tap in islice(self._ahead, TAPS_AHEAD))
        is_stuck = bool(self._held or self._ahead or view.interrupted) and not (held or coming)
        return self._has_strayed and is_stuck

    def _is_in_a_new_card(self, view: View) -> bool:
        """Says whether this card has woken more than on the day, so no tap was meant for it."""
        if not (view.interrupted and self.harness.visit):
            return False
        card = self.harness.visit.reading.position.card
        return sum(each.card == card for each in self.harness.cards) > self._plays[card or ""]

    def _is_behind(self) -> bool:
        due = bisect_left(self._on_the_day, (self.harness.now - SLACK_SECONDS,))
        return len(self.harness.cards) < due

    def _let_go(self, before: float = float("inf")) -> None:
        while self._held and self._held[0].at < before:
            tap = self._held.pop(0)
            words = in_words(tap.command, View(0, "end"))
            self._lost.append(WalkNote(tap.at, f"The tester {words}, which is not on offer now."))


def _fits(command: Command, view: View) -> bool:
    match command:
        case Choose(int(index)):
            return index < len(view.choices)
        case Choose(label):
            return label in view.choices
        case Pick(cards):
            return view.hand is not None and set(cards) <= set(view.hand.cards)
        case Answer():
            return view.question is not None
        case Follow(link, on):
            return bool(on) or link in (*range(len(view.links)), *(n.label for n in view.links))
        case Input(kind):
            return kind in view.listening_for
    return isinstance(command, TypeCode) and bool(view.listening_for)
