"""Shows a draft on the real kiosk screen: in a window at a desk, or on a kiosk's own.

Every call blocks.
"""

import shutil
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Protocol

from kiosk.authoring.exhibit.findings import ExhibitError
from kiosk.site.installs.checks import check
from kiosk.site.stories.copying import StoryCopy
from kiosk.site.stories.library import Edition, start_story
from kiosk.site.studio_process import TRIAL_MINUTES
from kiosk.studio.draft import StoryDraft
from kiosk.studio.workspace import Workspace

WAYSIDE = (sys.executable, "-m", "kiosk.cli")
_OPENING_SECONDS = 4


class DraftTrial(Protocol):
    """A way to show a draft. It counts no visits, and leaves what is installed alone."""

    explanation: str

    def show(self, draft: StoryDraft) -> None: ...

    def end(self) -> None: ...


class WindowTrial:
    """Runs `wayside run --watch` on the draft, with a data folder of its own."""

    explanation = (
        "The kiosk's screen opens in a window on this computer, with a panel that stands in for "
        "the sensors. It follows your changes."
    )

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._process: subprocess.Popen[bytes] | None = None

    def show(self, draft: StoryDraft) -> None:
        self.end()
        draft.build()
        scratch = self._workspace.new_scratch()
        # With the computer's own settings, a draft could join a fleet.
        (settings := scratch / "settings.toml").touch()
        options = "--watch", "--simulate", "--data", scratch, "--settings", settings
        with (log := scratch / "log").open("wb") as output:
            self._process = subprocess.Popen(
                [*WAYSIDE, "run", draft.folder, *options], stdout=output, stderr=output
            )
        with suppress(subprocess.TimeoutExpired):
            if self._process.wait(_OPENING_SECONDS):
                raise ExhibitError(*log.read_text(errors="replace").splitlines()[-3:])

    def end(self) -> None:
        if process := self._process:
            process.kill()
            process.wait()


class ScreenTrial:
    """Gives a checked copy of the draft to the kiosk that started this Studio."""

    explanation = (
        "The kiosk shows the draft as soon as no visitor is reading, and counts no visits. "
        f"It goes back to its own story when you stop, or after {TRIAL_MINUTES} minutes."
    )

    def __init__(self, workspace: Workspace, tell: Callable[[Path | None], None]) -> None:
        self._workspace, self._tell = workspace, tell
        self._copies: list[Path] = []

    def show(self, draft: StoryDraft) -> None:
        # The last one may still be on the screen.
        while self._copies[1:]:
            shutil.rmtree(self._copies.pop(0).parent)
        with draft.built() as folder:
            check(Edition(start_story(folder), folder))
            self._copies.append(StoryCopy(folder).save_in(self._workspace.new_scratch()))
        self._tell(self._copies[-1])

    def end(self) -> None:
        self._tell(None)
