"""Finds and opens stories, and groups them with their translations."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from pathlib import Path

from kiosk.engine import Reading
from kiosk.examples import examples
from kiosk.package import PackageError
from kiosk.package.story import Story, open_story
from kiosk.package.translations import base_language
from kiosk.progress import phase
from kiosk.site.stories.start_record import StartRecord

LABEL_SUFFIXES = (".png", ".jpg", ".jpeg", ".webp")
_OF_A_STORY = ("manifest.json", "reast.json", "story", "deck", "cards.json")


def stories_at(path: Path) -> list[Path]:
    """The stories in a folder of them, by name. Any other path is taken for one story."""
    with suppress(OSError, ValueError):
        if not is_story_folder(path):
            entries = sorted(path.glob("[!.]*"))
            if found := [e for e in entries if e.suffix.lower() == ".reast" or is_story_folder(e)]:
                return found
    return [path]


def is_story_folder(path: Path) -> bool:
    names = (entry.name.lower() for entry in path.glob("[!.]*"))
    if any(name in _OF_A_STORY or name.endswith(".rea") for name in names):
        return True
    worlds = path if path.name.lower() == "worlds" else path / "worlds"
    return any(worlds.glob("*/cards.json"))


@dataclass(frozen=True, eq=False)
class Edition:
    """A story in one language."""

    story: Story
    path: Path
    original: "Edition | None" = None
    """For one that is made from a package's translation, the package in its own language."""

    @cached_property
    def translations(self) -> list["Edition"]:
        """Those of its own package."""
        return [Edition(story, self.path, self) for story in self.story.translations.values()]

    def compile(self) -> None:
        """Compiles it and its translations now, and not when each is first read. It blocks."""
        for each in (self, *self.translations):
            each.story.compile()

    def in_language(self, language: str) -> "Edition":
        """Its package in this language, or else in the package's own."""
        original = self.original or self
        return next((each for each in original.translations if each.language == language), original)

    @property
    def language(self) -> str:
        return base_language(self.story.package.language)

    @property
    def key(self) -> str:
        """What it is known by after a restart."""
        return f"{self.story.package.id}/{self.language}/{self.path.name}"

    @property
    def name(self) -> str:
        """The title and the version, for staff, as in "The mill 1.2"."""
        return f"{self.story.package.title} {self.story.package.version}".strip()

    @property
    def is_example(self) -> bool:
        return self.path in examples()

    def labels(self) -> list[Path]:
        """The pictures of its labels."""
        pictures = (self.path / "labels").glob("[!.]*")
        return sorted(path for path in pictures if path.suffix.lower() in LABEL_SUFFIXES)


class Library:
    """The stories on offer. Editions with one manifest `id` in different languages are one."""

    def __init__(self, editions: Sequence[Edition]) -> None:
        self.editions = editions
        self._stories: list[dict[str, Edition]] = []
        for edition in editions:
            versions = next(
                (versions for versions in self._stories if _translates(edition, versions)), None
            )
            if versions is None:
                self._stories.append(versions := {})
            versions[edition.language] = edition
        for versions in self._stories:
            for translation in [t for each in versions.values() for t in each.translations]:
                versions.setdefault(translation.language, translation)

    @property
    def languages(self) -> list[str]:
        of_translations = (language for versions in self._stories for language in versions)
        return list(dict.fromkeys((*(each.language for each in self.editions), *of_translations)))

    @property
    def input_kinds(self) -> frozenset[str]:
        return frozenset().union(*(each.story.program.input_kinds for each in self.editions))

    def shelf(self, language: str) -> list[Edition]:
        """Each story once: in this language if it can be, or else as it was first named."""
        return [
            versions.get(language) or next(iter(versions.values())) for versions in self._stories
        ]

    def in_first_language(self, story: Story) -> Story:
        for versions in self._stories:
            if any(each.story is story for each in versions.values()):
                return next(iter(versions.values())).story
        # An update has taken it away.
        newer = (each.story for each in self.editions if each.story.package.id == story.package.id)
        return next(newer, story)

    def translation(self, edition: Edition, language: str) -> Edition:
        """The edition of this story that `shelf` would give.

        For one that an update has taken away, it is the new version, or else the first story.
        """
        shelf, story = self.shelf(language), edition.story.package.id
        pairs = zip(self._stories, shelf, strict=True)
        same = (shown for versions, shown in pairs if edition in versions.values())
        newer = (shown for shown in shelf if shown.story.package.id == story)
        return next(same, None) or next(newer, shelf[0])


def _translates(edition: Edition, versions: dict[str, Edition]) -> bool:
    name = edition.story.package.declared_id
    same_story = any(other.story.package.declared_id == name for other in versions.values())
    return bool(name) and same_story and edition.language not in versions


def opening_of(story: Story) -> Reading:
    return Reading.start(story.program, seed=0, now=datetime.now().astimezone())


def start_story(path: Path, record: StartRecord | None = None) -> Story:
    """Opens a story and plays its opening. Raises `PackageError`, even for an engine fault.

    One that `record` shows to have started before is only opened, and is compiled when needed.
    """
    try:
        with phase("Reading the story"):
            story = open_story(path)
            if record and record.has(story.package):
                return story
            for each in (story, *story.translations.values()):
                opening_of(each)
    except PackageError:
        raise
    except Exception as error:
        cause = f"cannot be started ({error!r})"
        raise PackageError("pkg/loader-fetch-failed", str(path), cause) from error
    if record:
        record.keep(story.package)
    return story
