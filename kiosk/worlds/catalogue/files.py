"""The files of a folder of worlds, parsed, and what its worlds share."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from kiosk.worlds.catalogue.decks import DeckSource, read_pools, read_starter
from kiosk.worlds.catalogue.fields import FieldReader, is_a
from kiosk.worlds.catalogue.findings import Findings, quoted
from kiosk.worlds.catalogue.layout import FileRole, place_of
from kiosk.worlds.catalogue.located_json import Document, JsonNode, NotJsonError, parse
from kiosk.worlds.catalogue.templates import TemplateSource, read_cards

DEFAULT_DECK = "starter"

_HOLD_TEMPLATES = ("allcards", "basic")


@dataclass
class WorldFiles:
    cards: dict[str, TemplateSource] = field(default_factory=dict)
    decks: dict[str, DeckSource] = field(default_factory=dict)
    pools: dict[str, DeckSource] = field(default_factory=dict)
    folders: dict[str, dict[FileRole, JsonNode]] = field(default_factory=dict)
    """Each world's files. One that could not be parsed is a node with no value."""
    whole: bool = True
    """False if the shared templates could not be parsed, so that no world can be judged."""


def read_library(files: Mapping[str, str], findings: Findings, prefix: str = "") -> WorldFiles:
    library = WorldFiles()
    places = {path: place for path in files if (place := place_of(path.removeprefix(prefix)))}
    homes = {place.folder for place in places.values() if place.role is FileRole.CARDS}
    for path, (role, folder) in sorted(places.items(), key=lambda item: item[0]):
        is_shared = role in (FileRole.SHARED, FileRole.SHARED_POOLS)
        if not (is_shared or folder or "" in homes):
            continue  # A story around the worlds may have a theme.json of its own.
        file = _parse(Document(path, files[path]), findings)
        if role is FileRole.SHARED:
            _add_shared(library, file, findings)
        elif role is FileRole.SHARED_POOLS:
            library.pools |= read_pools(file if file.members else None, findings)
        else:
            library.folders.setdefault(folder, {})[role] = file
    return library


def report_duplicate(card: TemplateSource, first: TemplateSource, findings: Findings) -> None:
    message = f"{quoted(card.template.id)} is already defined in {first.node.document.name}."
    findings.error("N1", card.node, message, "Give this card another id, or remove it.")


def _parse(document: Document, findings: Findings) -> JsonNode:
    try:
        file, repeats = parse(document)
    except NotJsonError as error:
        findings.error("W3", error.where, str(error), error.hint)
        return error.where
    if not is_a(dict, file, "W3", findings):
        file.value = None
    for repeat in repeats:
        holder = repeat.parent or file
        first = holder.at(repeat.key)
        line, _ = document.line_and_column(first.offset)
        label = "N1" if holder.key == "cardTemplates" else "W3"
        findings.error(label, repeat, f"{quoted(repeat.key)} is already defined, on line {line}.")
        findings.spoil(first)
    return file


def _add_shared(library: WorldFiles, file: JsonNode, findings: Findings) -> None:
    stem = file.document.name.rpartition("/")[2].lower().removesuffix(".json")
    if file.value is None:
        library.whole &= stem not in _HOLD_TEMPLATES
        library.decks[stem] = DeckSource()
        return
    fields = FieldReader(file, "D2", findings)
    if stem in _HOLD_TEMPLATES:
        fields.under("W3").require("cardTemplates")
    if file.get("starterDeck") or (stem not in _HOLD_TEMPLATES and not file.get("cardTemplates")):
        name, deck = fields.text("worldId", stem), read_starter(file, findings)
        if name in library.decks:
            message = f"Two starter decks are called {quoted(name)}."
            findings.warn("D2", file.at("worldId"), message, "Give each a worldId of its own.")
        if name not in library.decks or name == stem:
            library.decks[name] = deck
    for id, card in read_cards(fields, findings).items():
        if first := library.cards.get(id):
            report_duplicate(card, first, findings)
            card = replace(first, sound=False)
        library.cards[id] = card
