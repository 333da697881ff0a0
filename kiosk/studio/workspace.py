"""The drafts that one Studio offers. Every call blocks."""

import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import mkdtemp
from uuid import uuid4

from kiosk.authoring.exhibit.findings import ExhibitError
from kiosk.authoring.exhibit.media import ASSET_NAME, ASSETS
from kiosk.authoring.exhibit.model import RECORD, Exhibit, ExhibitRecord
from kiosk.package.contents import Contents
from kiosk.package.layout import MANIFEST, THINGS
from kiosk.site.drafts import NOTES_FOLDER, STUDIO_FOLDER, StoredDrafts
from kiosk.site.installs import Installs
from kiosk.site.stories.library import Edition, is_story_folder
from kiosk.storage.files import marked_running, write_atomically
from kiosk.studio.draft import StoryDraft, link_or_copy
from kiosk.studio.publishing import note_published

_SEALS = ("integrity", "signed", "signature")
"""The keys of a manifest that would not hold after a change."""


class Workspace:
    """A Studio's drafts, by their numbers: the one in `folder`, or else those of the kiosk."""

    def __init__(self, installs: Installs, folder: Path | None = None) -> None:
        self.installs, self.folder = installs, folder
        self.home = folder / NOTES_FOLDER if folder else installs.data / STUDIO_FOLDER
        self.scratch = self.home / "scratch"
        self.drafts: dict[str, StoryDraft] = {}
        self._stored = StoredDrafts(installs.data)

    @contextmanager
    def opened(self) -> Iterator[None]:
        """Holds the drafts for this Studio alone. Raises `AlreadyRunningError` or `OSError`."""
        with marked_running(self.home):
            shutil.rmtree(self.scratch, ignore_errors=True)
            self.scratch.mkdir(parents=True)
            if not self.folder:
                self.drafts = {path.parent.name: StoryDraft(path) for path in self._stored.paths()}
            elif (self.folder / RECORD).exists() or is_story_folder(self.folder):
                self.drafts = {"1": StoryDraft(self.folder)}
            for draft in self.drafts.values():
                draft.remove_leftovers()
            yield
            shutil.rmtree(self.scratch, ignore_errors=True)

    def new_scratch(self) -> Path:
        """An empty folder, which lasts until the Studio ends."""
        return Path(mkdtemp(dir=self.scratch))

    def start(self, title: str, languages: list[str]) -> str:
        """Begins an empty exhibit, and returns its draft's number."""
        if not (title and languages):
            raise ExhibitError("An exhibit needs a title and a language.")
        if self.folder and self.drafts:
            raise ExhibitError("Another tab has started this exhibit. Load the page again.")
        exhibit = Exhibit(id=str(uuid4()), languages=languages, title={languages[0]: title})
        folder = self.folder or self.new_scratch() / "exhibit"
        folder.mkdir(exist_ok=True)
        write_atomically(folder / RECORD, ExhibitRecord(exhibit=exhibit).dump())
        return self._add(folder)

    def copy(self, edition: Edition) -> str:
        """Begins a draft from a story that is on the kiosk, and returns its number."""
        folder = self.new_scratch() / edition.path.stem
        for name, content in Contents(edition.path).read():
            if name == MANIFEST:
                keys = json.loads(content, strict=False)
                kept = {key: value for key, value in keys.items() if key not in _SEALS}
                content = json.dumps(kept, indent=2, ensure_ascii=False).encode()
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)
        # An installed exhibit has its objects' views only where the camera reads them.
        for view in folder.glob(f"{THINGS}/*/*"):
            if ASSET_NAME.fullmatch(name := f"{ASSETS}/{view.name}"):
                link_or_copy(view, folder / name)
        draft = StoryDraft(folder)
        note_published(draft, edition, draft.content_hash())
        return self._add(folder)

    def discard(self, number: str) -> None:
        if draft := self.drafts.pop(number, None):
            with draft.lock:
                shutil.rmtree(draft.folder.rename(self.new_scratch() / "gone"))

    def _add(self, folder: Path) -> str:
        path = self.folder or self._stored.add(folder)
        number = "1" if self.folder else path.parent.name
        self.drafts[number] = StoryDraft(path)
        return number
