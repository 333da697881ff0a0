"""What an unattended kiosk falls back on. Every call here blocks, and trouble is only logged."""

import logging
import shutil
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from kiosk.package import PackageError
from kiosk.package.story import Story
from kiosk.site.settings import Settings, SettingsError, parse_settings
from kiosk.site.settings.load import read_settings_text
from kiosk.site.stories.copying import StoryCopy, fingerprint
from kiosk.site.stories.hashes import HASHES, check_text
from kiosk.site.stories.library import start_story
from kiosk.site.stories.start_record import StartRecord
from kiosk.storage.files import flush, write_atomically

_SETTINGS = "last-good/settings.toml"

log = logging.getLogger(__name__)


def settings_or_last_good(path: Path, data: Path) -> Settings:
    """The file's settings, or else those that last worked, or else the defaults."""
    try:
        return parse_settings(_text_of(path), path)
    except SettingsError as error:
        log.error("%s", error)
    if settings := _last_good_settings(path, data):
        log.warning("The last good settings are in use")
        return settings
    log.warning("The default settings are in use")
    return parse_settings("")


def in_place_of_emptied(path: Path, data: Path) -> Settings | None:
    """The last good settings, if the file is empty and so the kiosk runs on them."""
    with suppress(SettingsError):
        if not read_settings_text(path):
            return _last_good_settings(path, data)
    return None


def _last_good_settings(path: Path, data: Path) -> Settings | None:
    with suppress(SettingsError):
        return parse_settings(read_settings_text(data / _SETTINGS), path)
    return None


def keep_settings(path: Path, data: Path) -> None:
    """Keeps a file's settings as the last good ones, unless they have a mistake."""
    copy = data / _SETTINGS
    try:
        text = _text_of(path)
        if not copy.exists() or copy.read_bytes() != text.encode():
            parse_settings(text, path)
            _make_private_folder(copy.parent)
            write_atomically(copy, text.encode())
    except SettingsError:
        return
    except OSError as error:
        log.warning("No copy of the settings can be kept: %s", error)


def _text_of(path: Path) -> str:
    if not (text := read_settings_text(path)):
        raise SettingsError(f"{path}: is empty, as a power cut can leave a file")
    return text


class LastGoodStory:
    """A story's last good copy: `NUMBER-FINGERPRINT/NAME`, since the name may be the title.

    Each story of a shelf has a `place` of its own.
    """

    def __init__(self, data: Path, place: str = "story") -> None:
        self.folder = data / "last-good" / place

    def open(self, path: Path) -> tuple[Path, Story] | None:
        """The story at `path`, or else the copy, with where it was found."""
        for candidate in (path, *self._copies()):
            try:
                if candidate != path:
                    check_text(candidate)
                story = start_story(candidate, StartRecord(self.folder / "started"))
            except PackageError as error:
                log.error("%s", error)
            else:
                if candidate != path:
                    log.warning("The last good story is in use")
                return candidate, story
        log.warning("There is no last good story in place of %s", path)
        return None

    def keep(self, path: Path) -> None:
        """Replaces the copy whole or not at all. An unchanged story costs one look at each file."""
        draft = self.folder / "draft"
        shutil.rmtree(draft, ignore_errors=True)
        try:
            self._keep(path, draft)
        except (OSError, PackageError) as error:
            log.warning("No copy of the story can be kept: %s", error)
            shutil.rmtree(draft, ignore_errors=True)

    def _keep(self, story: Path, draft: Path) -> None:
        mark, older = fingerprint(story), self._copies()
        if older and older[0].parent.name.endswith(mark):
            return
        _make_private_folder(self.folder.parent)
        # The story may have been changed since it was opened.
        copy = StoryCopy(story)
        start_story(copy.save_in(draft))
        for note in copy.contents.notes:
            log.info("The last good copy of %s: %s", copy.name, note)
        number = int(older[0].parent.name.partition("-")[0]) + 1 if older else 1
        draft.rename(self.folder / f"{number:06}-{mark}")
        flush(self.folder)
        for old in older:
            shutil.rmtree(old.parent)

    def _copies(self) -> list[Path]:
        """The copies, newest first. There are two only after a power cut."""
        with suppress(OSError):
            found = self.folder.glob(f"{'[0-9]' * 6}-*/*")
            return sorted((path for path in found if path.name != HASHES), reverse=True)
        return []


def remove_stories_but(data: Path, kept: Collection[LastGoodStory]) -> None:
    """Removes other stories' copies, or a shelf would keep one of all that it ever held."""
    with suppress(OSError):
        for folder in set((data / "last-good").iterdir()) - {each.folder for each in kept}:
            if folder.is_dir():
                shutil.rmtree(folder)


def _make_private_folder(last_good: Path) -> None:
    last_good.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    last_good.mkdir(exist_ok=True)
    last_good.chmod(0o700)  # The settings may have a password.
