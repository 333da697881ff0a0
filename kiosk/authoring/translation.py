"""Writes the PO file that a translator fills in, and keeps it up to date with the story."""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from zlib import crc32

from babel import Locale, UnknownLocaleError
from babel.messages.catalog import Catalog, Message
from babel.messages.pofile import write_po

from kiosk.diagnostics import Diagnostic
from kiosk.package import layout, open_package
from kiosk.package.story import compile_package
from kiosk.package.translations import (
    LANGUAGE_TAG,
    STORY_FOLDER,
    base_language,
    key_of,
    read_catalogue,
)
from kiosk.rea.source import SourceFile
from kiosk.rea.syntax.passages import NOTHING, escaped
from kiosk.rea.translator import SourceText, TextKey, Translator
from kiosk.site.stories.translation_checks import position_of
from kiosk.storage.files import replacing
from kiosk.text import NameIndex, NotUtf8Error, closest, decoded

GIVEN = "from-sheet"
"""The flag of an entry that was filled in for the translator, and is filled in afresh each time."""
DISTINCTION = '{""}'
"""A value that prints nothing. After words that a card has twice, it gives them their own entry."""
_NOTES = {
    "file": "A file's name. Fill it in only if this language has a file of its own.",
    "id": "This is shown for want of a name. It may be left empty.",
}
_MARKUP_NOTE = "Keep the names in {braces}, after [@ and after > as they are."


class TranslationError(Exception):
    """A PO file that cannot be written. The message is one line for whoever asked."""


@dataclass(frozen=True)
class TranslationProgress:
    path: Path
    texts: int
    untranslated: int
    stale: int
    replaced: list[str] = field(default_factory=list)
    """The originals of a person's translations that have given way to others."""


def update_translation(
    folder: Path,
    language: str,
    literal: Mapping[TextKey, str] | None = None,
    rea: Mapping[str, str] | None = None,
    stock: Collection[str] = (),
) -> TranslationProgress:
    """Makes or updates a story's PO file. Raises `TranslationError`, `PackageError` or `OSError`.

    `literal` fills in translations from plain text, by the card's id and the plain original. With
    no id, one serves for every card. `rea` fills them in from Rea, placeholders and all.
    Those that are in `stock` are Wayside's own, and never replace a person's.
    """
    folder, language = layout.root_of(folder), checked_tag(language)
    package = open_package(folder, verify=False)
    if not folder.is_dir():
        raise TranslationError(f"{folder}: only a story in a folder of its own can be translated")
    if base_language(language) == base_language(package.language):
        raise TranslationError(
            f"The story is written in {package.language}. Name another language."
        )
    compile_package(package, translator := Translator())
    known = {tag.lower(): each.file.path for tag, each in package.translations.items()}
    path = folder / known.get(language.lower(), f"{STORY_FOLDER}/{language}.po")
    catalogue, old = open_catalogue(path, language, package.title)
    if literal is not None:
        old = {key: each for key, each in old.items() if is_by_a_person(each)}
    cells, replaced = _by_paragraph(literal or {}), []
    for key, source in translator.asked.items():
        entry = _add(catalogue, key, source)
        given = _from_cells(cells, key, source) or (rea or {}).get(key[1])
        if given and not (given in stock and key in old):
            entry.string = given
            entry.flags.add(_stock_flag(entry) if given in stock else GIVEN)
            replaced += [source.literal] * (old.get(key, entry).string != given)
        elif literal and (alike := old.get((key[0], key[1].replace(DISTINCTION, "")))):
            old.setdefault(key, alike)
    save_catalogue(path, catalogue, old)
    needed = [
        each for each in catalogue if each.id and not translator.asked[key_of(each)].is_optional
    ]
    return replace(progress_of(path, needed), replaced=replaced)


def is_by_a_person(entry: Message) -> bool:
    return not entry.flags & {GIVEN, _stock_flag(entry)}


def _stock_flag(entry: Message) -> str:
    """The flag of a stock sentence. Its checksum no longer fits once a person has corrected it."""
    return f"stock-{crc32(str(entry.string).encode()):08x}"


def checked_tag(language: str) -> str:
    try:
        if LANGUAGE_TAG.fullmatch(language) and Locale.parse(base_language(language)):
            return (
                base_language(language) + language.replace("_", "-")[len(base_language(language)) :]
            )
    except UnknownLocaleError:
        return language  # A language that Babel does not know can still be read.
    raise TranslationError(f'"{language}" is not the code of a language, such as cy or pt-BR.')


def open_catalogue(path: Path, language: str, title: str) -> tuple[Catalog, dict[TextKey, Message]]:
    """An empty catalogue with a file's header, and the file's translations, old ones too."""
    fresh = Catalog(base_language(language), project=" ".join(title.split()), fuzzy=False)
    fresh.header_comment = f"# {fresh.project}"
    if not path.exists():
        return fresh, {}
    problems: list[Diagnostic] = []
    try:
        text = "\n".join(re.split(r"\r\n?|\n", decoded(path.read_bytes())))
    except NotUtf8Error as error:
        raise TranslationError(f"{path} {error}") from None
    old = read_catalogue(SourceFile(path.name, text), problems)
    if problems:
        raise TranslationError(f"{path}, line {problems[0].line}: {problems[0].hint}")
    fresh.mime_headers, fresh.header_comment = old.mime_headers, old.header_comment
    fresh.charset = "utf-8"
    entries = (
        each for each in (*old.obsolete.values(), *old) if each.id and any(each.string or ())
    )
    return fresh, {key_of(each): each for each in entries}


def save_catalogue(path: Path, catalogue: Catalog, old: dict[TextKey, Message]) -> None:
    """Writes a catalogue with the old translations in it. None of them is ever dropped.

    One whose original has changed a little is marked fuzzy. The others are kept as comments.
    """
    entries = {key_of(each): each for each in catalogue if each.id}
    unused: dict[str, dict[str, Message]] = defaultdict(dict)
    for (context, text), message in old.items():
        if (context, text) not in entries:
            unused[context][text] = message
    indexes = {context: NameIndex(list(texts)) for context, texts in unused.items()}

    def nearest_unused(context: str, text: str) -> str | None:
        alike = indexes[context].near(text) if context in indexes else ()
        return closest(text, (each for each in alike if each in unused[context]), 0.7)

    for (context, text), entry in entries.items():
        # They would have a translator's tools check Rea as if it were Python.
        entry.flags -= {"python-format", "python-brace-format"}
        if any(entry.string or ()):
            continue
        kept = old.get((context, text)) or old.get(("", text))
        if not (kept or entry.pluralizable) and (near := nearest_unused(context, text)):
            kept = unused[context].pop(near)
            kept.user_comments.append(f"The original was: {' '.join(near.split())}")
            kept.flags.add("fuzzy")
        if kept and kept.pluralizable == entry.pluralizable:
            # Babel takes an editor's note of the previous original, `#|`, for a comment.
            entry.user_comments = [line for line in kept.user_comments if line[:1] != "|"]
            entry.string = kept.string
            entry.flags |= kept.flags & {"fuzzy", GIVEN, _stock_flag(kept)}
    catalogue.obsolete = {key_of(m): m for each in unused.values() for m in each.values()}
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as draft, draft.open("wb") as file:
        write_po(file, catalogue, 100)


def progress_of(path: Path, entries: list[Message]) -> TranslationProgress:
    empty = sum(not any(each.string or ()) for each in entries)
    return TranslationProgress(path, len(entries), empty, sum(each.fuzzy for each in entries))


def _add(catalogue: Catalog, key: TextKey, source: SourceText) -> Message:
    at, notes = position_of(source), [_NOTES[source.kind]] if source.is_optional else []
    if source.kind in ("prose", "template") and re.search(r"(?<!\\)[{\[]", key[1]):
        notes.append(_MARKUP_NOTE)
    place = at.file.path, at.line
    return catalogue.add(key[1], "", [place], auto_comments=notes, context=key[0] or None)


def _by_paragraph(literal: Mapping[TextKey, str]) -> dict[TextKey, str]:
    """Pairs whole texts, and their paragraphs and lines in order. The last takes what is left."""
    pairs: dict[TextKey, str] = {}
    for gap, joint in (("(?!)", ""), (r"\n\s*\n", "\n\n"), (r"\s*\n\s*", "\n")):
        for (card, original), translation in literal.items():
            ours, theirs = re.split(gap, original.strip()), re.split(gap, translation.strip())
            theirs[len(ours) - 1 :] = [joint.join(theirs[len(ours) - 1 :])]
            for index, text in enumerate(ours if translation.strip() else ()):
                own = theirs[index] if index < len(theirs) else ""
                pairs.setdefault((card, " ".join(text.split())), own)
    return pairs


def _from_cells(cells: Mapping[TextKey, str], key: TextKey, source: SourceText) -> str | None:
    words = " ".join(source.literal.split())
    text = cells.get((key[0], words), cells.get(("", words)))
    if text is None or source.kind not in ("prose", "template"):
        return text
    if source.kind == "template":
        return re.sub("[{}]", r"\\\g<0>", text)
    emphasis = re.fullmatch(r"([*_]+).*(?<!\\)\1", key[1], re.DOTALL)
    mark = emphasis[1] if emphasis else ""
    return f"{mark}{escaped(text)}{mark}" if text else NOTHING
