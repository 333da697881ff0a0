"""Installing and rolling back."""

import errno
import logging
import shutil
import sqlite3
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from kiosk.package import PackageError, layout
from kiosk.site import bindings, overrides
from kiosk.site.bindings.store import keep_codes
from kiosk.site.installs.checks import Update, check, describe, names_of
from kiosk.site.installs.copies import Copies
from kiosk.site.installs.default_stories import DefaultStories
from kiosk.site.installs.printed_labels import changed_labels, codes_of, orphans, successions
from kiosk.site.installs.state import (
    InstallError,
    InstallState,
    StorySet,
    in_plain_words,
    install_state,
    read_install_state,
    write_install_state,
)
from kiosk.site.journal.origin import begin_anew
from kiosk.site.stories.copying import StoryCopy
from kiosk.site.stories.library import Edition, stories_at
from kiosk.site.visitor import story_being_read
from kiosk.storage.store import Store, StoreError

Along = Callable[[sqlite3.Connection, StorySet], None]
"""Writes what must be in the same commit as a switch to these stories."""

_STICK_FAILED = (errno.EIO, errno.ENODEV)

log = logging.getLogger(__name__)


class Installs:
    """Installs and rolls back. Calls block, raise `InstallError`, and are safe across processes.

    `named` is what the running kiosk's command line names. It shows that until the next switch,
    but nothing here takes it for what is installed.
    """

    def __init__(
        self, store: Store, data: Path, own: DefaultStories, named: Sequence[Path] = ()
    ) -> None:
        self.store, self.data, self.own = store, data, own
        self.copies = Copies(data)
        self.named = named
        self._passed_over: set[str] = set()

    @property
    def caveat(self) -> str | None:
        """What staff must know before they count on a switch."""
        if not self.named:
            return None
        named = ", ".join(path.name for path in self.named)
        return (
            f"This kiosk's command line names {named}, so a restart goes back to that. "
            "For an update to last, start it with no story named."
        )

    def state(self) -> InstallState:
        return install_state(self.store)

    def editions(self, story_set: StorySet) -> list[Edition]:
        """Opens a set's stories. A copy stands where the story that it replaces stood."""
        with in_plain_words("The story cannot be opened"):
            copies = {_slot(each): each for each in map(self.copies.open, story_set.copies)}
            own = self.own.editions if story_set.with_own else []
        return [*(copies.pop(_slot(each), each) for each in own), *copies.values()]

    def first_that_opens(self, state: InstallState) -> tuple[StorySet, list[Edition]]:
        """The current stories if they open, or else the ones before, or else the kiosk's own."""
        for story_set in (state.current, state.other):
            if not story_set or not story_set.copies:
                break
            try:
                return story_set, self.editions(story_set)
            except InstallError as error:
                if str(error) not in self._passed_over:
                    log.error("An installed story is passed over: %s", error)
                self._passed_over.add(str(error))
        return StorySet(), self.editions(StorySet())

    def shown(self) -> list[Edition]:
        """The stories on offer. It is empty if none opens: an update may be the cure."""
        with suppress(InstallError):
            return self.first_that_opens(self.state())[1]
        return []

    def prepare(self, source: Path, *, beside: bool | None = None) -> Update:
        """Copies a story, or a folder of them, and checks the copy. Nothing is switched."""
        sources = stories_at(source)
        with self.changing(f"{source.name or source} cannot be installed"):
            editions, warnings, left_out = [], [], []
            for each in sources:
                edition, its_warnings, notes = self._copy_and_check(each)
                editions.append(edition)
                warnings += its_warnings
                left_out += [f"{each.name}: {note}" if sources[1:] else note for note in notes]
        if len(set(map(_slot, editions))) < len(editions):
            raise InstallError(f"{source.name} holds two versions of one story. Choose one.")
        if beside is None and len({each.story.package.id for each in editions}) > 1:
            beside = False
        shown = self.shown()
        kept = _kept(shown, editions, beside)
        replaced = [each for each in shown if each not in kept]
        lost = orphans(self.store, replaced, editions)
        labels = changed_labels(self.store, replaced, editions)
        return Update(editions, beside, replaced, warnings, lost, labels, left_out)

    def switch(self, update: Update, *, how: str = "Installed", along: Along | None = None) -> None:
        with self.changing("The story cannot be switched"):
            shown = self.shown()
            kept = _kept(shown, update.editions, update.beside)
            new = {_slot(each): each for each in update.editions}
            placed = [each if each in kept else new.pop(_slot(each), None) for each in shown]
            story_set = self.story_set_of([*filter(None, placed), *new.values()], how)
            with self.switching(story_set) as database:
                for pair in successions([e for e in shown if e not in kept], update.editions):
                    bindings.carry_over(database, *pair)
                    overrides.carry_over(database, *pair)
                if along:
                    along(database, story_set)

    def roll_back(self, *, to_own: bool = False, along: Along | None = None) -> list[Edition]:
        """Switches to the stories before, and returns them. Doing it again goes forward."""
        with self.changing("The story cannot be switched"):
            state = self.state()
            story_set = StorySet() if to_own else state.other
            if story_set is None or story_set == state.current:
                raise InstallError("There is no other story to go back to.")
            editions = self.editions(story_set)
            story_set = replace(story_set, title=names_of(editions))
            with self.switching(story_set, back=to_own or not state.rolled_back) as database:
                if along:
                    along(database, story_set)
                return editions

    def story_set_of(self, editions: Sequence[Edition], how: str) -> StorySet:
        names = [self.copies.name_of(each.path) for each in editions]
        now = datetime.now()
        origin = f"{how} on {now.day} {now:%B %Y at %H:%M}"
        return StorySet(tuple(filter(None, names)), None in names, names_of(editions), origin)

    @contextmanager
    def changing(self, failure: str) -> Iterator[None]:
        """Locks out other changes. Copies that nobody needs go first, to make room."""
        with in_plain_words(failure), self.copies.turn():
            self._prune()
            yield
            with suppress(StoreError):
                self._prune()

    @contextmanager
    def switching(
        self, story_set: StorySet, *, back: bool = False, restore: bool = False
    ) -> Iterator[sqlite3.Connection]:
        """Switches stories in one commit with whatever the caller writes."""
        old = self.state()
        other = replace(old.current, title="the story before")
        codes = []
        with suppress(InstallError):
            shown, editions = self.first_that_opens(old)
            codes = codes_of(editions)
            if shown != story_set:
                other = replace(shown, title=names_of(editions))
        with self.store.transaction() as database:
            old = read_install_state(database)
            keep_codes(database, codes)
            yield database
            if restore:
                begin_anew(database)
            turn, restores = old.turn + 1, old.restores + restore
            write_install_state(
                database,
                InstallState(story_set, other, back, turn, restores, switched_at=time.time()),
            )

    def _copy_and_check(self, source: Path) -> tuple[Edition, list[str], list[str]]:
        """Returns a checked copy, its warnings, and notes of what was left out."""
        folder = self.copies.new_folder()
        try:
            copy = StoryCopy(source)
            edition = self.copies.open(f"{folder.name}/{copy.save_in(folder).name}")
            unloaded = map(describe, layout.of_unloaded_cards(copy.contents.story.diagnostics))
            return edition, [*unloaded, *check(edition)], copy.contents.notes
        except Exception as error:
            shutil.rmtree(folder, ignore_errors=True)
            if isinstance(cause := error.__cause__, OSError) and cause.errno in _STICK_FAILED:
                raise cause from None
            if isinstance(error, PackageError):
                words = str(error).removeprefix(f"{folder}/").removeprefix(f"{source.parent}/")
                raise InstallError(words) from error
            raise

    def _prune(self) -> None:
        # In a transaction, so that a store which cannot be read is not taken for an empty one.
        with self.store.transaction() as database:
            state = read_install_state(database)
        kept = [*state.current.copies, *(state.other or StorySet()).copies]
        if (path := story_being_read(self.store)) and (name := self.copies.name_of(path)):
            kept.append(name)
        self.copies.prune(kept)


def _slot(edition: Edition) -> tuple[str, str]:
    return edition.story.package.id, edition.language


def _kept(shown: list[Edition], new: Sequence[Edition], beside: bool | None) -> list[Edition]:
    """The stories that stay: a story's other languages always, and the examples if asked."""
    slots, stories = set(map(_slot, new)), {each.story.package.id for each in new}
    if beside is None:
        shown = [each for each in shown if not each.is_example]
        beside = len({each.story.package.id for each in shown}) > 1
    others = [each for each in shown if _slot(each) not in slots]
    return [each for each in others if beside or each.story.package.id in stories]
