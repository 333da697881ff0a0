"""Whether each asset key has its file. A world plays without any, in the starter look."""

from collections.abc import Callable, Iterator
from typing import Literal, NamedTuple

from kiosk.worlds.catalogue import Source
from kiosk.worlds.catalogue.findings import Findings, quoted
from kiosk.worlds.catalogue.layout import BASICS, NEVER_THEMED, FileRole
from kiosk.worlds.catalogue.located_json import JsonNode

INSET_SIZE = (600, 600)

Medium = Literal["picture", "sound"]


class AssetFile(NamedTuple):
    path: str
    medium: Medium
    size: tuple[int, int] | None = None
    """A picture's, unless it is damaged."""
    is_damaged: bool = False


Find = Callable[[str], list[AssetFile]]


def check(source: Source, find: Find, findings: Findings) -> None:
    cards = source.files[FileRole.CARDS]
    if FileRole.THEME not in source.files:
        findings.warn("W1", cards, "This world has no theme.json, so it gets the starter look.")
    if FileRole.META not in source.files:
        findings.warn("W3", cards, "This world has no meta.json, so it has no story or help.")
    for node, medium in _keys(source):
        _resolve(node, medium, "W1", find, findings)
    _check_insets(source, find, findings)


def _keys(source: Source) -> Iterator[tuple[JsonNode, Medium]]:
    keys: list[tuple[JsonNode, Medium]] = []
    if theme := source.files.get(FileRole.THEME):
        keys += [(theme.at("backdrop", key), "picture") for key in ("realityKey", "intrusionKey")]
        keys.append((theme.at("worldCardfrontKey"), "picture"))
    if meta := source.files.get(FileRole.META):
        keys += [(meta.at("display", "backgroundKey"), "picture"), (meta.at("musicKey"), "sound")]
    for card in source.reached.values():
        keys += [(cue.at("key"), "sound") for cue in card.node.at("fx").items]
    return ((node, medium) for node, medium in keys if isinstance(node.value, str) and node.value)


def _check_insets(source: Source, find: Find, findings: Findings) -> None:
    cards = [card for card in {**source.reached, **source.own}.values() if card.sound]
    cards = [card for card in cards if not card.node.document.name.startswith(f"{BASICS}/")]
    found = {key: find(key) for card in cards if (key := card.template.inset_key)}
    has_art = any(not it.path.startswith(f"{BASICS}/") for files in found.values() for it in files)
    if found and not has_art:
        message = "No insetKey has a picture, so the cards are drawn without."
        hint = "Put each in assets/insets, named as its key."
        findings.warn("W2", source.files[FileRole.CARDS], message, hint)
    users: dict[str, str] = {}
    for card in cards:
        id, key, node = card.template.id, card.template.inset_key, card.node.at("insetKey")
        if not key:
            findings.warn("W1", card.node, f"{quoted(id)} has no insetKey, and so no picture.")
            continue
        if id not in NEVER_THEMED and users.setdefault(key, id) != id:
            findings.warn("W2", node, f"{quoted(users[key])} has the inset {quoted(key)} too.")
        asset = _resolve(node, "picture", "W2", find, findings) if has_art else None
        if asset and asset.size and asset.size != INSET_SIZE:
            message = "{} is {}x{}, and an inset is {}x{}.".format(
                asset.path, *asset.size, *INSET_SIZE
            )
            findings.warn("W2a", node, message, "Finish it with: wayside world insets")


def _resolve(
    node: JsonNode, medium: Medium, label: str, find: Find, findings: Findings
) -> AssetFile | None:
    key = str(node.value)
    assets = find(key)
    if not assets or assets[0].medium != medium:
        hint = "Put one of that name in the world's assets folder."
        findings.warn(label, node, f"There is no {medium} for the key {quoted(key)}.", hint)
        return None
    used, *others = assets
    if others:
        message = f"{used.path} is used for this key, and {others[0].path} is not."
        findings.warn("W2", node, message, "Remove or rename one.")
    if used.is_damaged:
        findings.warn(label, node, f"{used.path} is damaged, too large, or not a {medium}.")
    return used
