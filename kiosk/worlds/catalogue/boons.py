"""Reads `boonTriggers`: the things in the real world that offer cards."""

import re

from kiosk.worlds.catalogue.fields import FieldReader
from kiosk.worlds.catalogue.findings import Findings, quoted
from kiosk.worlds.catalogue.layout import as_kebab, is_kebab
from kiosk.worlds.catalogue.links import Linker
from kiosk.worlds.catalogue.located_json import JsonNode
from kiosk.worlds.model import Boon

_MOST_OFFERED = 20
_KNOWN = """id name hint trigger match template setId setName offeredCount chooseCount bToDiscard
    repeatable"""


def read_boons(file: FieldReader, linker: Linker, findings: Findings) -> tuple[Boon, ...]:
    boons: dict[str, Boon] = {}
    for node in file.under("D2").items("boonTriggers"):
        boon = _read_boon(FieldReader(node, "D2", findings), linker, findings)
        if boon.id and not is_kebab(boon.id):
            message = f"The id {quoted(boon.id)} is not kebab-case."
            findings.error("D2", node.at("id"), message, f"Write {quoted(as_kebab(boon.id))}.")
        elif boon.id and boon.id in boons:
            findings.error("D2", node.at("id"), f"Two triggers have the id {quoted(boon.id)}.")
        boons[boon.id] = boon
    return tuple(boons.values())


def _read_boon(fields: FieldReader, linker: Linker, findings: Findings) -> Boon:
    fields.require("id")
    fields.notice_typos(_KNOWN.split())
    id = fields.text("id")
    return Boon(
        id=id,
        name=fields.text("name") or fields.text("setName") or id,
        cards=_cards(fields, linker, findings),
        trigger=fields.text("trigger", "scan"),
        match=_pattern(fields.member("match", str), findings),
        hint=fields.text("hint"),
        offered_count=fields.number("offeredCount", 3, 1, _MOST_OFFERED),
        choose_count=fields.number("chooseCount", 1, 1, _MOST_OFFERED),
        to_discard=fields.flag("bToDiscard"),
        once=not fields.flag("repeatable"),
    )


def _cards(fields: FieldReader, linker: Linker, findings: Findings) -> tuple[str, ...]:
    card, pool = fields.member("template", str), fields.member("setId", str)
    if card and not pool:
        linker.card(str(card.value), card, "D2", "player")
        return (str(card.value),)
    if pool and not card:
        linker.pool(str(pool.value), pool, "D2")
        found = linker.pools.get(str(pool.value))
        return found.ids if found else ()
    findings.error("D2", fields.node, 'A trigger needs either "template" or "setId".')
    return ()


def _pattern(node: JsonNode | None, findings: Findings) -> str | None:
    if not node or not node.value:
        return None
    try:
        # A story's patterns may name Unicode classes, which `re` does not know.
        re.compile(re.sub(r"\\[pP]", "p", str(node.value)))
    except (re.error, RecursionError, OverflowError) as error:
        findings.error("D2", node, f"This is not a valid pattern: {error}.")
    return str(node.value)
