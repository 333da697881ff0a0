"""The languages that a kiosk offers, their names, and the words that a site brings for them."""

import logging
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from babel import Locale, UnknownLocaleError

from kiosk.diagnostics import Diagnostic
from kiosk.package import PackageError
from kiosk.package.files import Listing
from kiosk.package.folder import disk_file, real, text_name
from kiosk.package.translations import KIOSK_FOLDER, Translation, base_language, translations_in
from kiosk.site.settings.model import VisitSettings
from kiosk.site.stories.library import Library
from kiosk.storage.files import replacing

log = logging.getLogger(__name__)


def language_name(code: str, in_language: str | None = None) -> str:
    """What a language calls itself, or what another calls it. An unknown one has its code."""
    if code == (in_language or code) == "en":  # Babel would load 6 MB to say so.
        return "English"
    with suppress(ValueError, UnknownLocaleError):
        name = Locale.parse(in_language or code).languages.get(code) or code
        return str(name[0].upper() + name[1:])
    return code


def offered_languages(settings: VisitSettings, library: Library) -> list[str]:
    """Those that staff have chosen, or else the stories'. A visit begins in the first."""
    first = [settings.language] if settings.language else []
    return list(
        dict.fromkeys(map(base_language, first + (settings.languages or library.languages)))
    )


def site_words(data: Path) -> dict[str, Translation]:
    """The translations of the kiosk's own words that are in its data folder."""
    problems: list[Diagnostic] = []
    try:
        paths = sorted((data / KIOSK_FOLDER).glob("[!.]*"))
        files = [disk_file(each, real(data), f"{KIOSK_FOLDER}/{each.name}") for each in paths]
    except (OSError, PackageError) as error:
        log.warning("The site's own words cannot be read: %s", error)
        return {}
    found = translations_in(Listing(files), KIOSK_FOLDER, problems)
    for each in problems:
        log.warning("%s:%s: %s %s", each.file, each.line, each.message, each.hint)
    return found


def word_files(data: Path) -> dict[str, bytes]:
    """The files of those translations, by name. Raises `OSError`."""
    return {text_name(path.name): path.read_bytes() for path in _word_paths(data)}


def replace_word_files(data: Path, files: Mapping[str, bytes]) -> None:
    """Makes these the only ones. Raises `OSError`."""
    for name, content in files.items():
        (data / KIOSK_FOLDER).mkdir(parents=True, exist_ok=True)
        with replacing(data / KIOSK_FOLDER / name) as draft:
            draft.write_bytes(content)
    for path in _word_paths(data):
        if path.name not in files:
            path.unlink()


def _word_paths(data: Path) -> list[Path]:
    paths = (data / KIOSK_FOLDER).glob("[!.]*.[pP][oO]")
    return sorted(path for path in paths if path.is_file() and not path.is_symlink())
