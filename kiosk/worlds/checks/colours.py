"""Whether a theme's colours say what they should, and set it apart."""

from colorsys import rgb_to_hsv
from math import dist

from kiosk.worlds.catalogue import Source
from kiosk.worlds.catalogue.findings import Findings, quoted
from kiosk.worlds.catalogue.layout import FileRole

_ALIKE = 40
"""Colours nearer than this, in steps of red, green and blue, look the same at a glance."""
_GREY = 0.15
_RED, _AZURE = 15, 195
_FAMILY = 60
"""Degrees of hue."""


def check(source: Source, findings: Findings) -> None:
    frame = source.world.theme.get("frameStyle")
    if not frame:
        return
    node = source.files[FileRole.THEME].at("frameStyle")
    hues = {role: hue for role, colour in frame.items() if (hue := _hue(colour)) is not None}
    for role, wrong, message in (
        ("connectorDestroy", _AZURE, "Destruction should read warm, and this colour is cool."),
        ("connectorReturn", _RED, "A return should read cool, and this colour is warm."),
    ):
        if role in hues and _apart(hues[role], wrong) <= _FAMILY:
            findings.warn("V2", node.at(role), message, "Are the two connectors swapped?")
    ring, line = hues.get("ringAccent"), hues.get("connectorProgress")
    if ring is not None and line is not None and _apart(ring, line) > 2 * _FAMILY:
        message = "The ring and connectorProgress both show progress, so their hues should relate."
        findings.warn("V2", node.at("ringAccent"), message)


def compare(earlier: Source, later: Source, findings: Findings) -> None:
    first, second = (source.world.theme.get("intrusionHue") for source in (earlier, later))
    frames = [source.world.theme.get("frameStyle", {}) for source in (earlier, later)]
    gaps = [
        _gap(colour, frames[1][role]) for role, colour in frames[0].items() if role in frames[1]
    ]
    if first and second and _gap(first, second) < _ALIKE:
        key = "intrusionHue"
    elif gaps and max(gaps) < _ALIKE / 2:
        key = "frameStyle"
    else:
        return
    message = f"This palette is too like that of {quoted(earlier.world.id)}."
    hint = "A visitor should tell two worlds apart at a glance."
    findings.warn("V1", later.files[FileRole.THEME].at(key), message, hint)


def _gap(first: str, second: str) -> float:
    return dist(bytes.fromhex(first[1:]), bytes.fromhex(second[1:]))


def _hue(colour: str) -> float | None:
    hue, saturation, _ = rgb_to_hsv(*bytes.fromhex(colour[1:]))
    return hue * 360 if saturation > _GREY else None


def _apart(first: float, second: float) -> float:
    return abs((first - second + 180) % 360 - 180)
