"""Reads the `theme.json` that a story may carry: a `VisualTheme`."""

import json
import logging
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from kiosk.package.references import THEME, picture_paths
from kiosk.text import decoded

log = logging.getLogger(__name__)

COLOURS = (
    "intrusionHue",
    "doorTint",
    "realityPalette.title",
    "realityPalette.text",
    "realityPalette.disabled",
    "realityPalette.confirm",
    "frameStyle.selectedBorder",
    "frameStyle.targetBorder",
    "frameStyle.committedTarget",
    "frameStyle.connectorProgress",
    "frameStyle.connectorDestroy",
    "frameStyle.connectorReturn",
    "frameStyle.pickedBorder",
)
"""The fields that mean something on this screen. Any others are let be."""

Asset = Callable[[str], bytes | None]


@dataclass(frozen=True)
class VisualTheme:
    colours: dict[str, str]
    """The values of `COLOURS` that were given and make sense, as `#rrggbb`."""
    backdrop: str | None
    is_light: bool = False
    logo: str | None = None


def read_theme(asset: Asset) -> VisualTheme | None:
    """None if the story has no theme that can be used. Whatever is wrong is logged."""
    try:
        data = asset(THEME)
        if data is None:
            log.info("The story has no %s, so it gets the standard theme", THEME)
            return None
        document = json.loads(decoded(data))
    except (OSError, ValueError, RecursionError) as error:
        log.warning("Cannot read %s, so the story gets the standard theme: %s", THEME, error)
        return None
    colours = colours_in(document, COLOURS)
    scheme, logo = field_at(document, "scheme"), field_at(document, "logo")
    is_light = str(scheme).lower() == "light"
    if not (scheme is None or is_light or str(scheme).lower() == "dark"):
        log.warning('%s: scheme should be "light" or "dark", not %.40r', THEME, scheme)
    if not ("intrusionHue" in colours or is_light or logo):
        if not (isinstance(document, dict) and document.keys() == {"sounds"}):
            log.warning("%s has no intrusionHue, so the story gets the standard theme", THEME)
        return None
    backdrop = _picture(asset, "backdrop", field_at(document, "backdrop.realityKey"))
    return VisualTheme(colours, backdrop, is_light, _picture(asset, "logo", logo))


def colours_in(document: object, names: Iterable[str]) -> dict[str, str]:
    return {name: found for name in names if (found := _colour(document, name))}


def field_at(document: object, name: str) -> object:
    for key in name.split("."):
        document = document.get(key) if isinstance(document, dict) else None
    return document


def _colour(document: object, name: str) -> str | None:
    value = field_at(document, name)
    spelt = f"#{value:06x}" if type(value) is int else value
    if isinstance(spelt, str) and re.fullmatch("#[0-9a-fA-F]{6}", spelt):
        return spelt
    if value is not None:
        log.warning('%s: %s should be "#rrggbb" or an integer, not %.40r', THEME, name, value)
    return None


def _picture(asset: Asset, what: str, key: object) -> str | None:
    if key is None:
        return None
    try:
        return next(path for path in picture_paths(key) if asset(path))
    except (StopIteration, OSError, ValueError):
        log.warning("%s: the %s %.80r is not in the story", THEME, what, key)
        return None
