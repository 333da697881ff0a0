"""Makes or updates a story from a spreadsheet or a file of places."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Literal
from uuid import uuid4

from kiosk.authoring.exhibit.drawings import on_plan
from kiosk.authoring.exhibit.findings import (
    CellError,
    EditsAtRiskError,
    ExhibitError,
    ImportFindings,
)
from kiosk.authoring.exhibit.generate import drafting, write_story
from kiosk.authoring.exhibit.headings import Headings, language_tag, names_a_heading, plain
from kiosk.authoring.exhibit.maps import map_beside, overlay_map, world_file_map
from kiosk.authoring.exhibit.media import MediaCopier, MediaFinder
from kiosk.authoring.exhibit.merge import added_to, identify, merge
from kiosk.authoring.exhibit.model import (
    ByLanguage,
    Exhibit,
    ExhibitObject,
    ExhibitRecord,
    LastImport,
    read_record,
)
from kiosk.authoring.exhibit.places import PLACE_SUFFIXES, read_places
from kiosk.authoring.exhibit.rows import RowReader
from kiosk.authoring.exhibit.script import paragraphs_of, stock_sentences
from kiosk.authoring.exhibit.spreadsheet import SourceTable, read_spreadsheet
from kiosk.authoring.exhibit.worksheets import MOST_BYTES
from kiosk.package import open_package
from kiosk.package.files import is_hidden
from kiosk.package.folder import real
from kiosk.package.layout import MANIFEST
from kiosk.package.loader import title_from
from kiosk.progress import as_phase
from kiosk.storage.files import in_words
from kiosk.text import NotUtf8Error


@dataclass(frozen=True, kw_only=True)
class ImportOptions:
    """What the curator has asked for. Whatever is left out stays as it was the last time.

    A title, a welcome or a reward may begin with its language, as in `cy=Croeso`.
    """

    columns: Sequence[str] = ()
    language: str = ""
    worksheet: str = ""
    media: Path | None = None
    title: Sequence[str] = ()
    welcome: Sequence[str] = ()
    reward: Sequence[str] = ()
    reward_after: int | None = None
    in_order: bool | None = None
    map: Path | None = None
    logo: Path | None = None
    theme: Literal["dark", "light"] | None = None
    overwrite: bool = False
    keeps_map: bool = False
    """The source comes without its folder, so a map or paths that it lacks stay as they were."""
    only_adds: bool = False
    """The source is one of several, so the objects, values and languages that it lacks stay."""


@dataclass(frozen=True)
class ImportResult:
    exhibit: Exhibit
    is_new: bool
    notes: list[str]


def import_file(folder: Path, source: Path, options: ImportOptions) -> ImportResult:
    """Raises `ExhibitError` or `OSError`, and then has changed nothing."""
    earlier = read_record(folder)
    if not earlier:
        _check_free(folder, source)
    record = earlier or ExhibitRecord(exhibit=Exhibit(id=str(uuid4()), title={"en": "?"}))
    exhibit, last, findings = record.exhibit, record.imported, ImportFindings()
    table = read_table(source, options, last, findings)
    with drafting(folder) as draft:
        finder, copier = MediaFinder(options.media or source.parent), MediaCopier(folder, draft)
        reader = RowReader(finder, copier, findings)
        objects = [*filter(None, map(reader.read, as_phase("Reading rows", table.rows)))]
        languages = _languages_used(table, objects)
        if earlier:
            # Moving a column must not turn the original into a translation.
            main = language_tag(options.language) or exhibit.languages[0]
            at_stake = [] if options.only_adds else last.languages
            languages += [tag for tag in exhibit.languages if tag not in at_stake]
            languages.sort(key=lambda tag: tag != main)
        exhibit.languages = list(dict.fromkeys(languages))
        for each in objects:  # Its first title is the one that it is known by.
            each.title = {
                tag: each.title[tag] for tag in languages if tag in each.title
            } | each.title
        exhibit.title = exhibit.title if earlier else {exhibit.languages[0]: title_from(folder)}
        _apply(options, exhibit, len(table.rows), copier, findings)
        for key, asked in ("scheme", options.theme), ("logo", options.logo):
            if asked and record.written.theme:  # It counts as a change, even if it is as it was.
                record.written.theme[key] = ""
        if places := [each.place for each in objects if each.place]:
            with _noting("The map", findings):
                if options.map:
                    exhibit.map = world_file_map(options.map, places, copier)
                elif table.overlay:
                    exhibit.map = overlay_map(table.overlay, finder, copier)
                elif not exhibit.map or exhibit.map == last.map:
                    found = map_beside(source.parent, places, copier, findings)
                    last.map = exhibit.map = found or (exhibit.map if options.keeps_map else None)
        elif (options.in_order or options.map) and not findings.mistakes:
            findings.mistakes.append("Only a trail has an order or a map, and no row has a place.")
        findings.raise_mistakes()

        identify(objects, last, exhibit.objects, only_adds=options.only_adds)
        objects = added_to(last.objects, objects) if options.only_adds else objects
        merged = merge(objects, last.objects, exhibit.objects)
        if merged.overwritten and not options.overwrite:
            raise EditsAtRiskError(*merged.overwritten)
        exhibit.objects, last.objects, last.languages = merged.objects, objects, table.languages
        # The record is published, and a recorded track may begin at someone's home.
        if exhibit.map or not any(exhibit.stops()):
            exhibit.paths = []
        elif table.paths or not options.keeps_map:
            exhibit.paths = on_plan(table.paths, exhibit)
        edits = write_story(folder, draft, record, overwrite=options.overwrite)
    notes = [*findings.notes, *merged.notes, *merged.overwritten, *edits]
    notes += _lacking(exhibit, folder)
    return ImportResult(exhibit, not earlier, list(dict.fromkeys(notes)))


def read_table(
    source: Path, options: ImportOptions, last: LastImport, findings: ImportFindings
) -> SourceTable:
    """Reads a file's rows. How to read it is taken from `last`, and the options are put there."""
    if options.language and not language_tag(options.language):
        raise ExhibitError(f'"{options.language}" is not the code of a language, such as cy.')
    last.columns = [
        *(each for each in last.columns if each not in options.columns),
        *options.columns,
    ]
    last.language = language_tag(options.language) or last.language
    last.worksheet = options.worksheet or last.worksheet
    headings, suffix = Headings(last.columns), source.suffix.lower()
    try:
        if source.stat().st_size > 10 * MOST_BYTES:
            raise ExhibitError(f"{source} is larger than the limit of 2 GB.")
        content = source.read_bytes()
        if suffix in PLACE_SUFFIXES:
            table = read_places(content, suffix, headings, last.language, findings)
        else:
            table = read_spreadsheet(content, headings, last.language, last.worksheet, findings)
    except OSError as error:
        raise ExhibitError(f"{source} cannot be read: {in_words(error)}.") from None
    except NotUtf8Error as error:
        raise ExhibitError(f"{source.name} {error}") from None
    for mapping in options.columns:
        if not names_a_heading(mapping, table.headings):
            findings.mistakes.append(f'No column has the heading that "{mapping}" names.')
    if not (table.rows or findings.mistakes):
        raise ExhibitError(f"{source.name} has no object or stop in it.")
    return table


def _check_free(folder: Path, source: Path) -> None:
    """A new story goes into an empty folder, or else the one that holds its source."""
    if not folder.exists() and not folder.is_symlink():
        return
    if folder.is_dir():
        is_empty = all(is_hidden(path.name) for path in folder.iterdir())
        has_story = (folder / MANIFEST).exists() or any(folder.rglob("*.rea"))
        if is_empty or (real(source).is_relative_to(real(folder)) and not has_story):
            return
    raise ExhibitError(f"{folder} is there already, and was left alone. Choose another name.")


def _languages_used(table: SourceTable, objects: Sequence[ExhibitObject]) -> list[str]:
    """A language whose columns are still empty is not offered to visitors."""
    used = {
        tag for each in objects for _, value in each if isinstance(value, dict) for tag in value
    }
    return [tag for tag in table.languages if tag in used] or table.languages[:1]


def _apply(
    options: ImportOptions,
    exhibit: Exhibit,
    rows: int,
    copier: MediaCopier,
    findings: ImportFindings,
) -> None:
    def by_language(texts: Sequence[str]) -> Iterator[tuple[str, str]]:
        for text in texts:
            tag, is_marked, words = text.partition("=")
            if not (is_marked and language_tag(tag) == tag):
                tag, words = exhibit.languages[0], text
            if tag not in exhibit.languages:
                findings.mistakes.append(f'"{text}" is for a language that no column has.')
            if words.strip():
                yield tag, words.strip()

    exhibit.title |= {tag: " ".join(words.split()) for tag, words in by_language(options.title)}
    for name, texts in ("welcome", options.welcome), ("reward", options.reward):
        given: ByLanguage = dict(by_language(texts))
        if given:
            exhibit.sentences[name] = exhibit.sentences.get(name, {}) | given
    if options.reward_after and options.reward_after > rows:
        findings.mistakes.append(
            f"The reward takes {options.reward_after} finds, but the file has only {rows}."
        )
    exhibit.reward_after = options.reward_after or exhibit.reward_after
    exhibit.in_order = exhibit.in_order if options.in_order is None else options.in_order
    exhibit.theme = options.theme or exhibit.theme
    if options.logo:
        with _noting("The logo", findings):
            exhibit.logo = copier.add(options.logo, "logo")[0]


@contextmanager
def _noting(what: str, findings: ImportFindings) -> Iterator[None]:
    try:
        yield
    except CellError as error:
        findings.mistakes.append(f"{what}: {error}")
    except OSError as error:
        findings.mistakes.append(f"{what} cannot be read: {in_words(error)}.")


def _lacking(exhibit: Exhibit, folder: Path) -> Iterator[str]:
    """Notes of what visitors will meet in another language than their own."""
    translations = open_package(folder, verify=False).translations if exhibit.languages[1:] else {}
    stock = stock_sentences()
    main = stock.get(exhibit.languages[0].partition("-")[0], stock["en"])

    def lacks(words: ByLanguage, card: str) -> bool:
        originals = () if tag in words else paragraphs_of(exhibit.first(words) or "")
        return any(text and (card, text) not in translated for text in map(plain, originals))

    for tag in exhibit.languages:
        entries = translations[tag].texts if tag in translations else {}
        translated = {(card, plain(text)) for card, text in entries}
        gaps = sum(
            any(lacks(words, each.id) for words in (each.title, each.text, each.audio))
            for each in exhibit.objects
        )
        if gaps:
            yield f'Objects that lack a title, text or audio in "{tag}", and use another: {gaps:,}.'
        is_given = tag.partition("-")[0] in stock or tag in exhibit.sentences.get("scan", {})
        if not is_given and lacks({"": main["complete"]}, ""):
            yield f'The story\'s own sentences are in English until you give them in "{tag}".'
