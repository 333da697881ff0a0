"""Works out which field, and which language, each heading stands for."""

import re
import tomllib
import unicodedata
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from babel import Locale, UnknownLocaleError

from kiosk.authoring.exhibit.findings import ExhibitError, ImportFindings
from kiosk.package.translations import base_language

TRANSLATED = tuple("title text credit alt audio film subtitles room question answers".split())
FIELDS = ("code", "photo", "views", *TRANSLATED, "latitude", "longitude", "radius")
IGNORE = "ignore"

_CHOSEN = -1
"""The rank of a column that the curator has mapped."""
_VAGUE = 100
"""The first rank of the vague titles."""
_NUMBERS = ("no", "id")
"""Beside a heading, these are languages only in brackets."""
_BARE_CODES = frozenset(
    """
    ar bn ca cs cy da de el en es et eu fa fi fr ga gd gl hr hu it ja ko kw lt lv nb nl pl pt ro ru
    sk sl sv tr ur vi zh ara cym deu eng fra fre ger gle ita jpn nld por spa wel
    """.split()
)
"""The codes that need no brackets. Many others are words, as in "My text" and "Room in"."""
_LONGEST = 80


@dataclass(frozen=True)
class HeadingMeaning:
    field: str
    rank: int
    languages: tuple[str, ...] = ()
    """Those that have this word."""
    tag: str = ""
    """The language that the heading names, as in `Title (cy)`."""

    @property
    def is_vague(self) -> bool:
        return self.rank >= _VAGUE


@dataclass(frozen=True)
class SourceColumn:
    number: int
    heading: str
    field: str
    language: str
    """Empty for a field that is the same in all."""


def plain(text: str) -> str:
    """Words without case, accents or punctuation."""
    parts = unicodedata.normalize("NFKD", text.casefold())
    letters = "".join(each for each in parts if not unicodedata.combining(each))
    return " ".join(re.findall(r"[^\W_]+", letters))


def language_tag(text: str) -> str | None:
    """The tag for `cy`, `pt_BR`, `Welsh` or `Cymraeg`."""
    if named := _language_names().get(plain(text)):
        return named
    if re.fullmatch(r"[A-Za-z]{2,3}([-_ ][A-Za-z]{2,4})?", text):
        try:
            return str(Locale.parse(re.sub("[- ]", "_", text))).replace("_", "-")
        except (ValueError, UnknownLocaleError):
            pass
    return None


class Headings:
    """Reads headings by the usual words, and by the curator's own `HEADING=FIELD` mappings."""

    def __init__(self, mappings: Sequence[str] = ()) -> None:
        self._chosen: dict[str, HeadingMeaning] = {}
        for mapping in mappings:
            if not (readings := list(_readings(mapping))):
                raise ExhibitError(
                    f'"{mapping}" maps no column. Write HEADING=FIELD, where the field is one of: '
                    f"{', '.join(FIELDS)}, {IGNORE}."
                )
            self._chosen |= readings

    def meaning(self, heading: str) -> HeadingMeaning | None:
        if len(heading) > _LONGEST:
            return None
        return self._chosen.get(plain(heading)) or _usual_meaning(heading)

    def count(self, row: Mapping[int, str]) -> int:
        """How many of a row's cells are headings. With no title among them, none are."""
        fields = [meaning.field for meaning in map(self.meaning, row.values()) if meaning]
        return len(fields) if "title" in fields else 0

    def columns(
        self, row: Mapping[int, str], language: str, findings: ImportFindings
    ) -> tuple[list[SourceColumn], list[str]]:
        """The columns to read, and their languages. `language` is that of plain headings."""
        meanings = {n: m for n in sorted(row) if (m := self.meaning(row[n]))}
        ignored = {n for n, meaning in meanings.items() if meaning.field == IGNORE}
        meanings = {n: meaning for n, meaning in meanings.items() if n not in ignored}
        main, spoken = _languages(list(meanings.values()), language)
        taken: dict[tuple[str, str], SourceColumn] = {}
        for number, meaning in sorted(meanings.items(), key=lambda pair: pair[1].rank):
            column = SourceColumn(number, row[number], meaning.field, _tag(meaning, main, spoken))
            rival = taken.setdefault((column.field, column.language), column)
            if rival is not column and meanings[rival.number].rank == meaning.rank:
                findings.mistakes.append(
                    f'The columns "{rival.heading}" and "{column.heading}" are both the '
                    f'{column.field}. Name the language of each, as in "{meaning.field} (cy)", '
                    "or rename one."
                )
        columns = sorted(taken.values(), key=lambda column: column.number)
        findings.mistakes += rival_variants(columns)
        used = ignored | {column.number for column in columns}
        if unused := [f'"{row[number]}"' for number in sorted(row) if number not in used]:
            findings.notes.append(f"Columns that are not used: {', '.join(unused)}.")
        return columns, list(dict.fromkeys([main, *(c.language for c in columns if c.language)]))


def rival_variants(columns: Sequence[SourceColumn]) -> list[str]:
    """A mistake for each second variant of a language, since a kiosk offers only one."""
    firsts: dict[str, SourceColumn] = {}
    mistakes: dict[str, str] = {}
    for column in columns:
        first = firsts.setdefault(base_language(column.language), column)
        if first.language != column.language:
            mistakes.setdefault(
                column.language,
                f'The columns "{first.heading}" and "{column.heading}" are in two variants of one '
                f"language, {first.language} and {column.language}, and a story can have only one. "
                "Remove one variant, or give both columns the same.",
            )
    return list(mistakes.values())


def names_a_heading(mapping: str, headings: Sequence[str]) -> bool:
    return any(key in map(plain, headings) for key, _ in _readings(mapping))


def _languages(meanings: Sequence[HeadingMeaning], asked: str) -> tuple[str, list[str]]:
    """The main language, and all those that have a title or a text."""
    votes = Counter(tag for each in meanings if not each.tag for tag in each.languages)

    def likeliest(meaning: HeadingMeaning) -> str:
        return meaning.tag or max(meaning.languages or ["en"], key=votes.__getitem__)

    titles = [each for each in meanings if each.field == "title"]
    unmarked = sorted((each for each in titles if not each.tag), key=lambda each: each.rank > 0)
    main = asked or likeliest((unmarked or titles)[0])
    spoken = [main, *(each.tag for each in meanings if each.tag)]
    for field in ("title", "text"):
        alike = [each for each in meanings if each.field == field]
        if len(alike) > 1:
            # English headings are also used over other languages, so they alone prove nothing.
            foreign = (each for each in alike if not {main, "en"} & {*each.languages})
            spoken += [likeliest(each) for each in foreign if each.languages]
    if any(main in each.languages or each.tag == main for each in titles):
        spoken += [likeliest(each) for each in titles if each.languages[:1] == ("en",)][:1]
    return main, spoken


def _tag(meaning: HeadingMeaning, main: str, spoken: Sequence[str]) -> str:
    if meaning.field not in TRANSLATED:
        return ""
    fitting = (tag for tag in spoken if base_language(tag) in meaning.languages)
    return meaning.tag or next(fitting, main)


def _readings(mapping: str) -> Iterator[tuple[str, HeadingMeaning]]:
    """Reads `HEADING=FIELD`, or else `FIELD=HEADING`."""
    for heading, name in mapping.rpartition("=")[::2], mapping.partition("=")[::2][::-1]:
        for words, tag in _spellings(name.strip()):
            field = "alt" if words == "alt text" else words
            if heading and field in (*FIELDS, IGNORE):
                yield plain(heading), HeadingMeaning(field, _CHOSEN, tag=tag)
                return


def _usual_meaning(heading: str) -> HeadingMeaning | None:
    for words, tag in _spellings(heading):
        if (meaning := _usual().get(words)) and (not tag or meaning.field in TRANSLATED):
            return replace(meaning, tag=tag)
    return None


def _spellings(heading: str) -> Iterator[tuple[str, str]]:
    """The heading as it stands, and then without each end that names a language."""
    yield plain(heading), ""
    words = plain(heading).split()
    for cut in range(1, len(words)):
        first, last = " ".join(words[:cut]), " ".join(words[cut:])
        for name, language in (first, last), (last, first):
            is_field = name in _usual() or name == IGNORE
            if is_field and _may_be_language(language, heading) and (tag := language_tag(language)):
                yield name, tag


def _may_be_language(words: str, heading: str) -> bool:
    if words in map(plain, re.findall(r"[(\[（](.*?)[)\]）]", heading)):
        return True
    if re.search(r"\w[_:]\w", heading):  # As in `title_is` and `name:is`.
        return words not in _NUMBERS
    # A "Latin name" is that of a species.
    return words.split()[0] in _BARE_CODES or (words in _language_names() and words != "latin")


@cache
def _usual() -> dict[str, HeadingMeaning]:
    usual: dict[str, HeadingMeaning] = {}
    for tag, fields in _vocabulary().items():
        for key, headings in fields.items():
            field, first = ("title", _VAGUE) if key == "vague_title" else (key, 0)
            for rank, heading in enumerate(map(plain, headings.split(",")), first):
                known = usual.get(heading, HeadingMeaning(field, rank))
                usual[heading] = replace(known, languages=(*known.languages, tag))
    return usual


@cache
def _vocabulary() -> dict[str, dict[str, str]]:
    return tomllib.loads(Path(__file__).with_name("headings.toml").read_text("utf-8"))


@cache
def _language_names() -> dict[str, str]:
    """Tags, by the names of languages in each language whose headings are known."""
    names = (pair for own in reversed(_vocabulary()) for pair in Locale(own).languages.items())
    return {plain(name): tag for tag, name in names if len(tag) == 2 and len(name) > 2}
