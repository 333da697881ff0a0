"""The stories that a kiosk shows when none is installed, or that its command line names."""

import json
import logging
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal

from pydantic import TypeAdapter

from kiosk.examples import examples
from kiosk.package.story import load_story, open_story
from kiosk.site.stories.last_good import LastGoodStory, remove_stories_but
from kiosk.site.stories.library import Edition, stories_at
from kiosk.storage.files import write_atomically

_NOTE = "named.json"
log = logging.getLogger(__name__)


class DefaultStories:
    """The stories that the command line or the settings name, or else the examples.

    With `last_good_in`, a data folder, one that cannot be opened gives way to its last good copy.
    """

    def __init__(self, named: Sequence[Path], last_good_in: Path | None = None) -> None:
        self.named = named
        self._last_good_in = last_good_in
        self._sound: list[tuple[LastGoodStory, Path]] = []

    @property
    def paths(self) -> list[Path]:
        return [path for each in self.named for path in stories_at(each)] or examples()

    @cached_property
    def editions(self) -> list[Edition]:
        """The stories, opened on first use. Raises `PackageError`."""
        paths = self.paths
        if self.named and not self._last_good_in:
            return [Edition(load_story(path), path.absolute()) for path in dict.fromkeys(paths)]
        if self.named and self._last_good_in:
            if editions := self._or_last_good(paths, self._last_good_in):
                return editions
            log.warning("No story can be started, so the examples are in use")
        # Nothing could stand in for an example, so there is no need to try it first.
        return [Edition(open_story(path), path.absolute()) for path in examples()]

    @property
    def fell_back(self) -> bool:
        """Whether `editions` lacks a story that is named, or has another in its place."""
        return {each.path for each in self.editions} != set(map(Path.absolute, self.paths))

    def keep_copies(self) -> None:
        """Makes last good copies of the stories that have opened. It may take long.

        Once all of them have, no other story's copy is needed.
        """
        if self._last_good_in and len(self._sound) == len(set(self.paths)):
            remove_stories_but(self._last_good_in, [last_good for last_good, _ in self._sound])
        for last_good, path in self._sound:
            last_good.keep(path)

    def _or_last_good(self, paths: list[Path], data: Path) -> list[Edition]:
        editions = []
        for path in dict.fromkeys(map(Path.absolute, paths)):
            last_good = LastGoodStory(data, f"shelf-{path.name}" if len(paths) > 1 else "story")
            if opened := last_good.open(path):
                editions.append(Edition(opened[1], opened[0]))
                if opened[0] == path:
                    self._sound.append((last_good, path))
        return editions


@dataclass(frozen=True)
class CommandLineStory:
    """A note of what a kiosk's command line names, for the commands that run beside it."""

    paths: Sequence[Path]
    is_draft: bool = True
    """False if they stand in for the examples, as the kiosk's own stories."""
    format: Literal[1] = 1


def read_named(data: Path) -> CommandLineStory | None:
    with suppress(OSError, ValueError):
        note = json.loads((data / _NOTE).read_bytes())
        return TypeAdapter(CommandLineStory).validate_python(note)
    return None


def write_named(data: Path, named: CommandLineStory | None) -> None:
    """Writes or removes the note. A kiosk can do without it, so a failure is ignored."""
    with suppress(OSError, ValueError):
        if named is None:
            (data / _NOTE).unlink(missing_ok=True)
        elif named != read_named(data):
            write_atomically(data / _NOTE, json.dumps(asdict(named), default=str).encode())
