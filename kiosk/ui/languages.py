"""The languages that the interface speaks. Catalogues are compiled in memory as they are read."""

from collections.abc import Mapping
from functools import cache
from gettext import GNUTranslations, NullTranslations
from io import BytesIO
from pathlib import Path

from babel import Locale, UnknownLocaleError
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po

CATALOGUES = Path(__file__).with_name("locale")
SOURCE = "en"
"""The language of the literals in the code. It needs no catalogue."""

LANGUAGES: Mapping[str, str] = {
    "en": "English",
    "de": "Deutsch",
    "es": "Español",
    "ja": "日本語",
    "ar": "العربية",
}
"""What each language calls itself, by its code."""


@cache
def runs_right_to_left(code: str) -> bool:
    try:
        return Locale.parse(code.replace("-", "_")).text_direction == "rtl"
    except (ValueError, UnknownLocaleError):
        return False


@cache
def translations(code: str) -> NullTranslations:
    """The interface's words for a code such as `de` or `de-AT`. English if there are none."""
    language = code.replace("_", "-").partition("-")[0].lower()
    if language == SOURCE or language not in LANGUAGES:
        return NullTranslations()
    compiled = BytesIO()
    with (CATALOGUES / f"{language}.po").open("rb") as source:
        write_mo(compiled, read_po(source))
    compiled.seek(0)
    return GNUTranslations(compiled)
