"""The drafts that the Studio keeps in a kiosk's data folder. Calls block, and raise `OSError`."""

import filecmp
import os
from pathlib import Path

from kiosk.package.files import is_hidden
from kiosk.site.stories.copying import flush_tree

STUDIO_FOLDER = "studio"
NOTES_FOLDER = ".studio"
"""The Studio's own files in a draft. It is hidden, so it is never packed or installed."""
LAST_PUBLISHED = f"{NOTES_FOLDER}/published.json"


class StoredDrafts:
    """Each draft is a story's folder, alone in a folder whose name is the draft's number."""

    def __init__(self, data: Path) -> None:
        self.folder = data / STUDIO_FOLDER / "drafts"

    def paths(self) -> list[Path]:
        return sorted(filter(Path.is_dir, self.folder.glob("[0-9]*/*")))

    def add(self, folder: Path) -> Path:
        """Moves a folder in from elsewhere on the same disk, and returns its new path."""
        # No number is used twice, since a tab may still be open on a draft that is gone.
        taken = [int(path.name) for path in self.folder.glob("*") if path.name.isdecimal()]
        (numbered := self.folder / str(max(taken, default=0) + 1)).mkdir(parents=True)
        flush_tree(folder)
        path = folder.rename(numbered / folder.name)
        flush_tree(numbered)
        return path

    def has_same_as(self, folder: Path) -> bool:
        names = work_in(folder)
        return any(
            work_in(path) == names and filecmp.cmpfiles(folder, path, names, False)[0] == names
            for path in self.paths()
        )


def work_in(draft: Path) -> list[str]:
    """The files that staff would miss. That leaves out what only Undo needs."""
    names = [LAST_PUBLISHED] if (draft / LAST_PUBLISHED).is_file() else []
    for parent, folders, files in os.walk(draft):
        folders[:] = [name for name in folders if not is_hidden(name)]
        whole = (name for name in files if not name.endswith(".wayside-draft"))
        names += [Path(parent, name).relative_to(draft).as_posix() for name in whole]
    return sorted(names)
