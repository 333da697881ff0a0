"""Joins one world's files and the shared ones into a `World`."""

from collections.abc import Mapping
from dataclasses import dataclass

from kiosk.text import NameIndex
from kiosk.worlds.catalogue.boons import read_boons
from kiosk.worlds.catalogue.decks import DeckSource, read_acts, read_pools, read_starter
from kiosk.worlds.catalogue.fields import FieldReader
from kiosk.worlds.catalogue.files import DEFAULT_DECK, WorldFiles, report_duplicate
from kiosk.worlds.catalogue.findings import Findings, quoted
from kiosk.worlds.catalogue.layout import NEVER_THEMED, THREATS, FileRole, as_kebab, is_kebab
from kiosk.worlds.catalogue.links import Linker
from kiosk.worlds.catalogue.located_json import JsonNode
from kiosk.worlds.catalogue.templates import (
    PASSIVE,
    EffectSource,
    TemplateSource,
    read_cards,
    read_written,
)
from kiosk.worlds.catalogue.theme import Json, read_meta, read_theme
from kiosk.worlds.model import WALKER, World

_OPTIONAL = (
    "startLight",
    "startHeat",
    "threatTemplateId",
    "boonTriggers",
    "cardTemplates",
    PASSIVE,
)


@dataclass(frozen=True, kw_only=True)
class Source:
    """A world with the places where its parts were written. Only a `sound` one can be played."""

    world: World
    sound: bool
    folder: str
    files: Mapping[FileRole, JsonNode]
    own: Mapping[str, TemplateSource]
    reached: Mapping[str, TemplateSource]
    """Every card that can come into a game."""
    acts: tuple[DeckSource, ...]
    pools: Mapping[str, DeckSource]
    passive: EffectSource | None

    @property
    def effects(self) -> list[EffectSource]:
        """Every effect that can run in a game."""
        of_cards = [written for card in self.reached.values() for written in card.effects]
        return [*of_cards, self.passive] if self.passive else of_cards


def assemble(folder: str, library: WorldFiles, basics: WorldFiles, findings: Findings) -> Source:
    files = library.folders[folder]
    parsed = {role: file for role, file in files.items() if file.value is not None}
    fields = FieldReader(files[FileRole.CARDS], "W3", findings)
    id = _read_id(fields, folder, findings)
    theme, meta = _read_looks(id, parsed, findings)

    errors_before = findings.errors
    fields.notice_typos(_OPTIONAL)
    own = _read_own_cards(fields, library, findings)
    cards = basics.cards | own | library.cards
    own_pools = read_pools(parsed.get(FileRole.POOLS), findings)
    pools = library.pools | own_pools
    linker = Linker(cards, pools, findings)
    acts = read_acts(fields, findings)
    starter = _choose_starter(files, meta, library, basics, findings)
    passive = read_written(fields.node.get(PASSIVE), "C3a", findings)
    for act in acts:
        linker.deck(act, "D1", "world")
    linker.deck(starter, "D2", "player")
    threat = _read_threat(id, fields, cards, linker, findings)
    boons = read_boons(fields, linker, findings)
    linker.follow([passive] if passive else [])

    # Even what never comes into play must be right, if it is in the world's own files.
    spare = Linker(cards, pools, findings)
    for pool in own_pools.values():
        spare.deck(pool, "D2")
    spare.follow(written for card in own.values() for written in card.effects)

    known = own | library.cards | linker.reached | spare.reached
    world = World(
        id=id,
        catalogue={id: card.template for id, card in known.items() if card.sound},
        acts=tuple(act.cards for act in acts),
        starter=starter.cards,
        pools={id: pool.ids for id, pool in (own_pools | linker.pools).items()},
        threat=threat,
        passive=passive.effect if passive else None,
        start_light=fields.number("startLight"),
        start_heat=fields.number("startHeat"),
        theme=theme,
        meta=meta,
        boons=boons,
    )
    return Source(
        world=world,
        sound=linker.sound and findings.errors == errors_before and findings.is_sound(fields.node),
        folder=folder,
        files=parsed,
        own=own,
        reached=linker.reached,
        acts=tuple(acts),
        pools=pools,
        passive=passive,
    )


def _read_id(file: FieldReader, folder: str, findings: Findings) -> str:
    """The folder's name, if it has one: so no two worlds can claim one id."""
    file, name = file.under("RULE0"), folder.rpartition("/")[2]
    file.require("worldId")
    if not (node := file.member("worldId", str)):
        return name
    id = str(node.value)
    if not is_kebab(id):
        hint = f"Use small letters, digits and single hyphens, as in {quoted(as_kebab(id))}."
        findings.error("RULE0", node, f"The worldId {quoted(id)} is not kebab-case.", hint)
    elif name and id != name:
        message = f"The worldId is {quoted(id)}, but its folder is {quoted(name)}."
        findings.error("RULE0", node, message, "Give both the same name.")
    return name or id


def _read_looks(
    id: str, files: Mapping[FileRole, JsonNode], findings: Findings
) -> tuple[Json, Json]:
    theme, meta = files.get(FileRole.THEME), files.get(FileRole.META)
    for file in (files[FileRole.CARDS], theme):
        if file and (deck := file.get("starterDeck") or file.get("starterDecks")):
            hint = "Move it to starter.json, beside this file."
            findings.error("D2", deck, "A starter deck does not belong in this file.", hint)
    return (
        read_theme(theme, id, findings) if theme else {},
        read_meta(meta, id, findings) if meta else {},
    )


def _read_own_cards(
    file: FieldReader, library: WorldFiles, findings: Findings
) -> dict[str, TemplateSource]:
    own = read_cards(file, findings)
    for id, card in own.items():
        if id in NEVER_THEMED:
            message = f"{quoted(id)} is shared by every world, and cannot be redefined."
            findings.error("N1", card.node, message, "Remove it from this file.")
        elif id in library.cards:
            report_duplicate(card, library.cards[id], findings)
    return own


def _choose_starter(
    files: Mapping[FileRole, JsonNode],
    meta: Json,
    library: WorldFiles,
    basics: WorldFiles,
    findings: Findings,
) -> DeckSource:
    if own := files.get(FileRole.STARTER):
        return DeckSource() if own.value is None else read_starter(own, findings)
    name, shared = meta.get("starterDeck", DEFAULT_DECK), basics.decks | library.decks
    where = files.get(FileRole.META, files[FileRole.CARDS]).at("starterDeck")
    if name not in shared:
        findings.unknown("D2", where, "starter deck", name, NameIndex(shared))
    elif name not in library.decks and (library.decks or WALKER in library.cards):
        message = f"No starter deck here is called {quoted(name)}, so the built-in one is used."
        findings.warn("D2", where, message, 'Add one, or name one as "starterDeck" in meta.json.')
    return shared.get(name, DeckSource())


def _read_threat(
    id: str,
    file: FieldReader,
    cards: Mapping[str, TemplateSource],
    linker: Linker,
    findings: Findings,
) -> str | None:
    node = file.under("N2").member("threatTemplateId", str)
    threat = str(node.value) if node else THREATS.get(id)
    if threat is None or (not node and threat not in cards):
        return None
    if node and threat in NEVER_THEMED:
        message = f"{quoted(threat)} is never the enemy, so it cannot be the threat."
        findings.error("N1", node, message, "Name one of the world's own hazards.")
    linker.card(threat, node or file.node, "N2", "world")
    return threat
