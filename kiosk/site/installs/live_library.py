"""The stories that a running kiosk offers, as they are installed, rolled back or saved."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from kiosk.package import PackageError
from kiosk.site.bindings.store import keep_codes
from kiosk.site.installs import InstallError, Installs
from kiosk.site.installs.checks import describe, is_error
from kiosk.site.installs.default_stories import (
    CommandLineStory,
    DefaultStories,
    read_named,
    write_named,
)
from kiosk.site.installs.printed_labels import codes_of
from kiosk.site.installs.state import InstallState
from kiosk.site.stories.checks import check_story
from kiosk.site.stories.copying import fingerprint
from kiosk.site.stories.library import Edition, Library, start_story
from kiosk.storage.store import Store, StoreError

LOOK_SECONDS = 0.5

log = logging.getLogger(__name__)


class Watch:
    """Opens a story again when it has been saved. `tell` takes lines for the author."""

    def __init__(self, own: DefaultStories, tell: Callable[[str], None]) -> None:
        self._own, self._tell = own, tell
        self._loaded = {each.path: fingerprint(each.path) for each in own.editions}
        self._seen = self._loaded.copy()

    def reload(self) -> bool:
        """Reloads what was saved, once it looks the same twice, and says whether any changed."""
        before, self._seen = self._seen, {path: fingerprint(path) for path in self._seen}
        editions = self._own.editions
        saved = [p for p, mark in self._seen.items() if before[p] == mark != self._loaded[p]]
        self._loaded |= {path: self._seen[path] for path in saved}
        self._own.editions = [self._fresh(e) if e.path in saved else e for e in editions]
        return self._own.editions != editions

    def _fresh(self, old: Edition) -> Edition:
        try:
            story = start_story(old.path)
            diagnostics = check_story(story)
        except PackageError as error:
            self._tell(str(error))
        else:
            for diagnostic in diagnostics:
                self._tell(
                    f"{diagnostic.severity}: {describe(diagnostic)} {diagnostic.hint}".strip()
                )
            # A story that was opened with an error must still be able to get better.
            if sum(map(is_error, diagnostics)) <= sum(map(is_error, check_story(old.story))):
                self._tell(f"Reloaded {old.path.name}.")
                return Edition(story, old.path)
        self._tell("The last good version stays on the screen.")
        return old


class LiveLibrary:
    """Keeps `library` up to date for the next visitor. A visit keeps its own edition."""

    def __init__(
        self, library: Library, installs: Installs | None = None, watch: Watch | None = None
    ) -> None:
        self.library, self.installs = library, installs
        self.wants_restart = False
        """A backup was restored, and its settings need the kiosk to start again."""
        self.state = InstallState()
        self.named: DefaultStories | None = None
        """Those of the command line, which are offered until the next switch."""
        self._behind_trial: Library | None = None
        self._watch = watch
        self._resumes_copies = True
        self._listeners: list[Callable[[], None]] = []
        self._looking = asyncio.Lock()

    @classmethod
    def open(
        cls,
        store: Store,
        data: Path,
        own: DefaultStories,
        *,
        named: DefaultStories | None = None,
        is_draft: bool = True,
        watch: Watch | None = None,
    ) -> "LiveLibrary":
        """Opens the `named` stories, or else what is installed. Raises `PackageError`.

        The commands that run beside it take no account of a draft.
        """
        paths = [path.absolute() for path in named.paths] if named else []
        note = CommandLineStory(paths, is_draft) if named else None
        installs, state = Installs(store, data, own, paths), InstallState()
        try:
            state = installs.state()
        except InstallError as error:
            log.error("%s", error)
        if named and state.current.copies:
            log.warning("%s is installed, but another story is named", state.current.title)
        try:
            editions = named.editions if named else installs.first_that_opens(state)[1]
        except InstallError:
            editions = own.editions  # To raise the package's own error.
        live_library = cls(Library(editions), installs, watch)
        before = read_named(data)
        live_library.state, live_library.named = state, named
        live_library._resumes_copies = not note or bool(before and before.paths == note.paths)
        write_named(data, note)
        return live_library

    def keep_copies(self) -> None:
        """Makes last good copies of the kiosk's own stories, and of no draft. It may take long."""
        if self.installs and self.named in (None, self.installs.own):
            self.installs.own.keep_copies()

    def subscribe(self, listener: Callable[[], None]) -> None:
        """Has `listener` called on the loop, after `library` has changed."""
        self._listeners.append(listener)

    def show_trial(self, trial: Library | None) -> None:
        """Offers a draft in place of the kiosk's stories, until this is given None or a switch."""
        usual = self._behind_trial or self.library
        if (trial or usual) is not self.library:
            self._offer(trial or usual, usual if trial else None)

    def recall(self, path: Path) -> Edition | None:
        """The version that a visit began on, before a restart. It blocks."""
        if offered := self._offered_at(path):
            return offered
        with suppress(PackageError):
            if self.installs and (name := self.installs.copies.name_of(path)):
                return self.installs.copies.open(name) if self._resumes_copies else None
            if self.installs and self.state.current.copies and not self.named:
                return next((own for own in self.installs.own.editions if own.path == path), None)
        return None

    def reloaded(self, edition: Edition) -> Edition | None:
        """Under `--watch`, the same story as it has been saved since."""
        fresh = self._offered_at(edition.path) if self._watch else None
        return None if fresh is (edition.original or edition) else fresh

    async def run(self) -> None:
        await asyncio.to_thread(self.keep_codes)
        while self.installs:
            await asyncio.sleep(LOOK_SECONDS)
            try:
                await self.refresh()
            except Exception:
                log.exception("The story could not be switched, so the present one stays")

    def keep_codes(self) -> None:
        """Stores the short codes of stories that are edited in place, and so never installed."""
        if not (installs := self.installs):
            return
        own = [each for each in self.library.editions if not installs.copies.name_of(each.path)]
        if codes := codes_of(own):
            with suppress(StoreError), installs.store.transaction() as database:
                keep_codes(database, codes)

    async def refresh(self) -> None:
        async with self._looking:
            if library := await asyncio.to_thread(self._look):
                self._offer(library)

    def _offer(self, library: Library, behind: Library | None = None) -> None:
        self.library, self._behind_trial = library, behind
        for listener in self._listeners:
            listener()

    def _look(self) -> Library | None:
        if not self.installs:
            return None
        is_saved = bool(self._watch and self._watch.reload())
        with suppress(InstallError):
            state = self.installs.state()
            if self.named and state.turn <= self.state.turn:
                return Library(self.named.editions) if is_saved else None
            if state.turn > self.state.turn or is_saved:
                self.wants_restart |= state.restores > self.state.restores
                self.state, self.named = state, None
                try:
                    editions = self.installs.editions(state.current)
                except InstallError as error:
                    log.error("The story is not switched: %s", error)
                    return None
                for each in editions:
                    each.compile()
                return Library(editions)
        return None

    def _offered_at(self, path: Path) -> Edition | None:
        return next((each for each in self.library.editions if each.path == path), None)
