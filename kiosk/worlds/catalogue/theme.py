"""Reads `theme.json` and `meta.json`. What is wrong in them is left out, and the world plays."""

import re
from typing import Any

from kiosk.worlds.catalogue.fields import FieldReader
from kiosk.worlds.catalogue.findings import Findings, quoted
from kiosk.worlds.catalogue.located_json import JsonNode

Json = dict[str, Any]

_PALETTES = {
    "realityPalette": "title text disabled confirm cancel",
    "frameStyle": """selectedBorder targetBorder discardBorder connectorProgress connectorDestroy
        connectorReturn ringAccent targetGlow playableGlow committedTarget pickedBorder""",
}
_TINTS = ("intrusionHue", "doorGlowTint", "doorTint")
_BACKDROP = ("realityKey", "intrusionKey")


def read_theme(file: JsonNode, world_id: str, findings: Findings) -> Json:
    """Reads a theme, with each colour as `#rrggbb`. An empty one means the starter look."""
    fields = FieldReader(file, "V1", findings)
    is_joined = _is_joined(fields, "worldId", world_id, findings)
    fields.require("intrusionHue", *_PALETTES, "backdrop")
    fields.notice_typos((*_TINTS, "worldCardfrontKey"))
    fields.text("worldCardfrontKey")
    colours = _colours(file, _TINTS, findings)
    for key, roles in _PALETTES.items():
        if palette := fields.member(key, dict):
            if absent := [role for role in roles.split() if not palette.get(role)]:
                message = f"The starter look fills in for {', '.join(absent)}."
                findings.warn("V1", palette, message)
            colours[key] = _colours(palette, tuple(roles.split()), findings)
    if node := fields.member("backdrop", dict):
        backdrop = FieldReader(node, "V1", findings)
        backdrop.require(*_BACKDROP)
        colours["backdrop"] = {key: name for key in _BACKDROP if (name := backdrop.text(key))}
    return _sound_members(file, findings) | colours if is_joined else {}


def read_meta(file: JsonNode, world_id: str, findings: Findings) -> Json:
    fields, parts = FieldReader(file, "W3", findings), Json()
    _is_joined(fields, "id", world_id, findings)
    texts, flags = ("musicKey", "signatureVerb", "starterDeck"), ("usesLight", "usesHeat")
    fields.notice_typos((*texts, *flags, "display", "help"))
    for key in texts:
        fields.under("D2" if key == "starterDeck" else "W3").text(key)
    for key in flags:
        fields.flag(key)
    if node := fields.member("display", dict):
        display = FieldReader(node, "W3", findings)
        for key in ("name", "tagline", "story", "backgroundKey"):
            display.text(key)
        display.number("difficulty", least=1, most=5)
        display.number("cycle")
        parts["display"] = _sound_members(node, findings)
    if node := fields.member("help", dict):
        mechanics = FieldReader(node, "W3", findings).items("mechanics")
        sound = [mechanic.plain() for mechanic in mechanics if _is_mechanic(mechanic, findings)]
        parts["help"] = _sound_members(node, findings) | {"mechanics": sound}
    return _sound_members(file, findings) | parts


def _is_joined(fields: FieldReader, key: str, world_id: str, findings: Findings) -> bool:
    fields = fields.under("RULE0")
    fields.require(key)
    written = fields.member(key, str)
    if written and written.value != world_id:
        message = f"This is {quoted(written.value)}, but the world is {quoted(world_id)}."
        findings.error("RULE0", written, message, "Write the same id in each of a world's files.")
    return bool(written and written.value == world_id)


def _is_mechanic(node: JsonNode, findings: Findings) -> bool:
    fields = FieldReader(node, "W3", findings)
    for key in ("title", "detail"):
        fields.require(key)
        fields.text(key)
    return findings.is_sound(node)


def _colours(holder: JsonNode, keys: tuple[str, ...], findings: Findings) -> Json:
    colours = {}
    for node in filter(None, map(holder.get, keys)):
        if type(node.value) is int and 0 <= node.value <= 0xFFFFFF:
            colours[str(node.key)] = f"#{node.value:06x}"
        elif isinstance(node.value, str) and re.fullmatch("#[0-9a-fA-F]{6}", node.value):
            colours[str(node.key)] = node.value.lower()
        else:
            message = f"{quoted(node.key)} is not a colour."
            findings.error("V1", node, message, 'Write "#rrggbb", or a whole number.')
    return colours


def _sound_members(node: JsonNode, findings: Findings) -> Json:
    return {key: value for key, value in node.plain().items() if findings.is_sound(node.at(key))}
