"""A package's PO files: its story's text, and the kiosk's own words, in other languages."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from string import Formatter
from typing import TYPE_CHECKING

from kiosk.diagnostics import MOST_PER_CODE, Diagnostic
from kiosk.package.errors import PackageError
from kiosk.package.files import File, Listing
from kiosk.package.text import read_text
from kiosk.rea.source import SourceFile
from kiosk.rea.translator import TextKey

if TYPE_CHECKING:
    from babel.messages.catalog import Catalog, Message

STORY_FOLDER = "translations"
KIOSK_FOLDER = "translations/kiosk"
LANGUAGE_TAG = re.compile(r"[A-Za-z]{2,3}([-_][A-Za-z0-9]{2,8})*")
_HEADER = re.compile(r'^msgid ""\nmsgstr .*(\n".*)*', re.MULTILINE)
_MOST_PLURALS = 6
"""No language has more forms, and Babel makes room for them all in each entry."""


@dataclass(frozen=True)
class Translation:
    """One PO file. `texts` has the entries that are filled in and not marked as needing work."""

    file: SourceFile
    catalogue: Catalog = field(repr=False, compare=False)
    texts: Mapping[TextKey, str] = field(repr=False, compare=False)


def base_language(code: str) -> str:
    """A language's code without its region: `pt-BR` is `pt`."""
    return code.replace("_", "-").partition("-")[0].lower()


def key_of(message: Message) -> TextKey:
    return message.context or "", message.id if isinstance(message.id, str) else message.id[0]


def keeps_placeholders(entry: Message) -> bool:
    """Whether a translation of the kiosk's own words can be filled in as its original is."""

    def placeholders(forms: str | Sequence[str]) -> list[set[tuple[str | None, ...]]]:
        texts = [forms] if isinstance(forms, str) else forms
        return [
            {p[1:] for p in Formatter().parse(text) if p[1] is not None} for text in texts if text
        ]

    try:
        wanted = set().union(*placeholders(entry.id))
        forms = placeholders(entry.string or "")
    except ValueError:
        return False
    # A language may have a word of its own for one card, or for two.
    optional = {("n", "", None), ("0", "", None)} if entry.pluralizable else set()
    return all(wanted - optional <= own <= wanted | {("n", "", None)} & optional for own in forms)


def translations_in(
    listing: Listing, folder: str, diagnostics: list[Diagnostic], own: str = ""
) -> dict[str, Translation]:
    """A folder's translations, by tag. One that cannot be used is reported, and stops nothing."""
    found: dict[str, Translation] = {}
    for file in sorted(listing, key=lambda file: file.path):
        if file.path.lower().rpartition("/")[0] != folder or not file.name.lower().endswith(".po"):
            continue
        tag = file.name[:-3].replace("_", "-")
        if not LANGUAGE_TAG.fullmatch(tag):
            diagnostics.append(_unreadable(file.path, 1, "Name it by its language, as in cy.po."))
        elif base_language(tag) in map(base_language, (own, *found)):
            diagnostics.append(_unreadable(file.path, 1, "The story has this language already."))
        elif translation := _read(file, diagnostics):
            found[tag] = translation
    return found


def read_catalogue(file: SourceFile, diagnostics: list[Diagnostic]) -> Catalog:
    """Reads a PO file. An entry that cannot be read is reported, and costs only itself."""
    catalogue = _parsed(file, diagnostics)
    for each in [*catalogue]:
        if each.pluralizable and len(each.id) > 2:  # Babel takes any number of them.
            catalogue.delete(each.id, each.context)
            hint = "An entry can have only one msgid_plural."
            diagnostics.append(_unreadable(file.path, each.lineno or 1, hint))
    return catalogue


def _parsed(file: SourceFile, diagnostics: list[Diagnostic]) -> Catalog:
    from babel.messages.catalog import Catalog
    from babel.messages.pofile import PoFileError, read_po

    lines = file.text.split("\n")
    # Babel would blame a fault in the header on each entry after it.
    if header := _HEADER.search(file.text):
        try:
            if read_po(header[0].split("\n"), abort_invalid=True).num_plurals > _MOST_PLURALS:
                raise ValueError
        except (PoFileError, ValueError, LookupError):
            first, length = file.text.count("\n", 0, header.start()), header[0].count("\n") + 1
            lines[first : first + length] = [""] * length
            diagnostics.append(_unreadable(file.path, first + 1, "Check the file's header."))
    for _ in range(MOST_PER_CODE):
        try:
            return read_po(lines, abort_invalid=True)
        except PoFileError as error:
            start = end = min(error.lineno, len(lines) - 1)
        except (ValueError, LookupError):  # Babel does not say where.
            diagnostics.append(_unreadable(file.path, 1, "Check the file with a PO editor."))
            break
        diagnostics.append(_unreadable(file.path, start + 1, "Check this entry's quotes."))
        while start and lines[start - 1].strip():
            start -= 1
        while end + 1 < len(lines) and lines[end + 1].strip():
            end += 1
        lines[start : end + 1] = [""] * (end + 1 - start)
    return Catalog()


def _read(file: File, diagnostics: list[Diagnostic]) -> Translation | None:
    try:
        source = read_text(file)
    except PackageError as error:
        diagnostics.append(_unreadable(file.path, 1, str(error).replace(f"{file.where}:", "It")))
        return None
    catalogue = read_catalogue(source, diagnostics)
    texts = {
        key_of(each): each.string
        for each in catalogue
        if each.id and isinstance(each.string, str) and each.string.strip() and not each.fuzzy
    }
    return Translation(source, catalogue, texts)


def _unreadable(path: str, line: int, hint: str) -> Diagnostic:
    message = "This cannot be used as a translation, and is passed over."
    return Diagnostic("translation/unreadable", "warning", path, line, 1, message, hint)
