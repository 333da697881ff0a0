"""The drafts that one Studio offers, and the kiosk that it publishes to. Every call blocks."""

import json
import shutil
from contextlib import suppress
from pathlib import Path
from tempfile import mkdtemp
from uuid import uuid4

from kiosk.authoring.exhibit.findings import ExhibitError
from kiosk.authoring.exhibit.model import RECORD, Exhibit, ExhibitRecord
from kiosk.package import PackageError
from kiosk.package.contents import Contents
from kiosk.package.layout import MANIFEST
from kiosk.package.story import load_story
from kiosk.site.installs import Installs, Update, names_of
from kiosk.site.stories.copying import flush_tree
from kiosk.site.stories.library import Edition, is_story_folder
from kiosk.site.studio_process import STUDIO_FOLDER
from kiosk.storage.files import write_atomically
from kiosk.studio.draft import OWN, StoryDraft

_BASE = "base"
"""A file that names the installed copy which a draft came from, or last became."""
_SEALS = ("integrity", "signed", "signature")


class Workspace:
    """With a `folder`, that is the one draft. Otherwise they are kept in the kiosk's data."""

    def __init__(self, installs: Installs, folder: Path | None = None) -> None:
        self.installs, self.folder = installs, folder
        self.home = folder / OWN if folder else installs.data / STUDIO_FOLDER
        self.scratch = self.home / "scratch"
        self.drafts: dict[str, StoryDraft] = {}

    def open(self) -> None:
        """Call it once no other Studio can have `home`."""
        shutil.rmtree(self.scratch, ignore_errors=True)
        self.scratch.mkdir(parents=True)
        if not self.folder:
            found = sorted(self.home.glob("drafts/[0-9]*/*"), key=lambda p: int(p.parent.name))
            self.drafts = {path.parent.name: StoryDraft(path) for path in found}
        elif (self.folder / RECORD).exists() or is_story_folder(self.folder):
            self.drafts = {"1": StoryDraft(self.folder)}
        for draft in self.drafts.values():
            draft.tidy()

    def new_scratch(self) -> Path:
        return Path(mkdtemp(dir=self.scratch))

    def start(self, title: str, languages: list[str]) -> str:
        """Begins an empty exhibit, and returns its draft's key."""
        if not (title and languages):
            raise ExhibitError("An exhibit needs a title and a language.")
        exhibit = Exhibit(id=str(uuid4()), languages=languages, title={languages[0]: title})
        if self.folder and self.drafts:
            raise ExhibitError("Another tab has started this exhibit. Load the page again.")
        folder = self.folder or self.new_scratch() / "exhibit"
        folder.mkdir(exist_ok=True)
        write_atomically(folder / RECORD, ExhibitRecord(exhibit=exhibit).dump())
        return self._add(folder)

    def copy(self, edition: Edition) -> str:
        """Begins a draft from a story that is on the kiosk, and returns its key."""
        folder = self.new_scratch() / edition.path.stem
        for name, content in Contents(edition.path).read():
            if name == MANIFEST:
                keys = json.loads(content)
                kept = {key: value for key, value in keys.items() if key not in _SEALS}
                content = json.dumps(kept, indent=2, ensure_ascii=False).encode()
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)
        _note_base(folder, edition)
        return self._add(folder)

    def discard(self, key: str) -> None:
        if draft := self.drafts.pop(key, None):
            with draft.lock:
                shutil.rmtree(draft.folder.rename(self.new_scratch() / "gone"))

    def prepare(self, draft: StoryDraft) -> tuple[Update, list[str]]:
        """Copies and checks a draft. Also returns what staff should know before the switch."""
        with draft.built() as folder:
            update = self.installs.prepare(folder)
        story, base = update.editions[0].story.package.id, draft.text_of(f"{OWN}/{_BASE}")
        notes = [f"It replaces {names_of(update.replaces)}."] * bool(update.replaces)
        same = [each for each in update.replaces if each.story.package.id == story]
        if base and same and base not in (each.path.as_uri() for each in same):
            notes.append(
                "The kiosk has another version than the one that this draft was last in step "
                "with. Any change that is only in that version will no longer be shown."
            )
        notes += update.labels
        notes += [f"Left without a card: the {orphan}" for orphan in update.orphans]
        return update, [*notes, *update.warnings, *update.left_out]

    def publish(self, draft: StoryDraft, update: Update) -> None:
        self.installs.switch(update, how="Published")
        _note_base(draft.folder, update.editions[0])

    def _add(self, folder: Path) -> str:
        key = "1"
        if not self.folder:
            # No number is used twice, since a tab may still be open on a draft that is gone.
            numbers = (int(path.name) for path in self.home.glob("drafts/[0-9]*"))
            key = str(max(numbers, default=0) + 1)
            (place := self.home / "drafts" / key).mkdir(parents=True)
            folder = folder.rename(place / folder.name)
            flush_tree(place)
        self.drafts[key] = StoryDraft(folder)
        return key


def name_of(draft: StoryDraft) -> str:
    with suppress(ExhibitError, PackageError, OSError):
        if draft.is_exhibit:
            exhibit = draft.exhibit
            return exhibit.first(exhibit.title) or ""
        return load_story(draft.folder).package.title
    return draft.folder.name


def _note_base(folder: Path, edition: Edition) -> None:
    (folder / OWN).mkdir(exist_ok=True)
    write_atomically(folder / OWN / _BASE, edition.path.absolute().as_uri().encode())
