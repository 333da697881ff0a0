"""`wayside run --watch`."""

from collections.abc import Callable

from kiosk.package import PackageError
from kiosk.site.installs.checks import describe, is_error
from kiosk.site.installs.default_stories import DefaultStories
from kiosk.site.stories.checks import check_story
from kiosk.site.stories.copying import fingerprint
from kiosk.site.stories.library import Edition
from kiosk.site.stories.smoke_test import start_story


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
