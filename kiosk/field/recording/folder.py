"""The walks that a kiosk keeps. Every call here blocks, and may raise `OSError`."""

import os
from dataclasses import dataclass
from pathlib import Path

from kiosk.field.recording.entries import WalkEntry
from kiosk.field.recording.file import SUFFIX, Heading, entry_line, heading_line, read_heading
from kiosk.field.tracks import TrackError
from kiosk.package.limits import MEGABYTE
from kiosk.site.stories.copying import need_room
from kiosk.storage.files import flush, write_atomically

ROOM = 50 * MEGABYTE
"""A walk leaves this much of the disk free, beyond what an install does."""

_UNDER_WAY = ".recording"


@dataclass(frozen=True)
class StoredWalk:
    path: Path
    heading: Heading | None
    """None if it cannot be read."""

    @property
    def number(self) -> int:
        return int(self.path.stem)


class WalkFolder:
    """The folder of walks, numbered as a Pi may not know the date. One under way has its own
    suffix.
    """

    def __init__(self, data: Path) -> None:
        self._folder = data / "walks"

    def finished(self) -> list[StoredWalk]:
        """Lists the finished walks, newest first."""
        return [StoredWalk(path, _heading_of(path)) for path in reversed(self._ending_in(SUFFIX))]

    def under_way(self) -> list[Path]:
        return self._ending_in(_UNDER_WAY)

    def begin(self, heading: Heading) -> Path:
        self._folder.mkdir(mode=0o700, exist_ok=True)
        flush(self._folder.parent)
        self.check_room()
        numbers = (int(path.stem) for path in (*self._ending_in(SUFFIX), *self.under_way()))
        path = self._folder / f"{max(numbers, default=0) + 1:04}{_UNDER_WAY}"
        write_atomically(path, heading_line(heading))
        return path

    def check_room(self) -> None:
        need_room(self._folder, ROOM)

    def append(self, path: Path, entries: list[WalkEntry]) -> int:
        """Adds entries, and returns the file's size once they are on the disk."""
        with path.open("r+b") as file:
            file.seek(-1, os.SEEK_END)
            # A line that a power cut left unfinished must not spoil the next.
            if file.read(1) != b"\n":
                file.write(b"\n")
            file.writelines(map(entry_line, entries))
            file.flush()
            os.fsync(file.fileno())
            return file.tell()

    def finish(self, path: Path) -> None:
        path.replace(path.with_suffix(SUFFIX))
        flush(self._folder)

    def delete(self, path: Path) -> None:
        path.unlink(missing_ok=True)
        flush(self._folder)

    def _ending_in(self, suffix: str) -> list[Path]:
        numbered = (path for path in self._folder.glob(f"*{suffix}") if path.stem.isdecimal())
        return sorted(numbered, key=lambda path: int(path.stem))


def _heading_of(path: Path) -> Heading | None:
    try:
        return read_heading(path)
    except TrackError:
        return None
