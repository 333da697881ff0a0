"""The kiosk's own words in each language: those that it ships, under those that a site brings."""

from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from gettext import GNUTranslations, NullTranslations
from io import BytesIO
from pathlib import Path

from babel import Locale, UnknownLocaleError
from babel.messages.catalog import Catalog
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po

from kiosk.package.translations import Translation, base_language, keeps_placeholders

CATALOGUES = Path(__file__).with_name("locale")
SOURCE = "en"
"""The language of the literals in the code. It needs no catalogue."""
SHIPPED = tuple(sorted(path.stem for path in CATALOGUES.glob("*.po")))
_NUMBERS_TRIED = 200


class _LanguageWords(NullTranslations):
    """A language's catalogues, as its fallbacks. It knows its language even if it has none."""

    def __init__(self, language: str) -> None:
        super().__init__()
        self._info = {"language": language}


def catalogues(code: str, brought: tuple[Translation, ...] = ()) -> list[Catalog]:
    """A language's catalogues. Where two have an entry, the first counts."""
    shipped = [_shipped(base_language(code))] if base_language(code) in SHIPPED else []
    return [*(each.catalogue for each in brought), *shipped]


@lru_cache(maxsize=16)
def translations(code: str, brought: tuple[Translation, ...] = ()) -> NullTranslations:
    """The interface's words for a code such as `de` or `de-AT`. English stands in for any gap."""
    words = _LanguageWords(base_language(code) or SOURCE)
    for catalogue in catalogues(code, brought):
        with suppress(ValueError, LookupError, ArithmeticError):  # Its rule for plurals is faulty.
            words.add_fallback(_compiled(catalogue))
    return words


@lru_cache
def _shipped(language: str) -> Catalog:
    with (CATALOGUES / f"{language}.po").open("rb") as file:
        return read_po(file)


def _without_gaps(forms: str | Sequence[str]) -> str | tuple[str, ...]:
    """A plural form that was left empty, such as the French one for millions, is like the last."""
    if isinstance(forms, str):
        return forms
    return tuple(form or [*filter(None, forms)][-1] for form in forms)


def _compiled(catalogue: Catalog) -> GNUTranslations:
    usable, compiled = Catalog(fuzzy=False), BytesIO()
    usable.mime_headers, usable.charset = catalogue.mime_headers, "utf-8"
    for each in catalogue:
        if each.id and any(each.string or ()) and not each.fuzzy and keeps_placeholders(each):
            usable.add(each.id, _without_gaps(each.string or ""), context=each.context)
    write_mo(compiled, usable)
    compiled.seek(0)
    words = GNUTranslations(compiled)
    for number in range(_NUMBERS_TRIED):  # So that a rule fails now, and not on a visitor's page.
        words.ngettext("", "", number)
    return words


@lru_cache
def runs_right_to_left(code: str) -> bool:
    if code == SOURCE:  # Babel would load 6 MB to say so.
        return False
    try:
        return Locale.parse(code.replace("-", "_")).text_direction == "rtl"
    except (ValueError, UnknownLocaleError):
        return False
