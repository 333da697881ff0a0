"""A package's photographs of things for the camera to know, as `things/NAME/any.jpg`."""

import re
from collections.abc import Iterable

from kiosk.package.files import composed
from kiosk.rea.definitions import CardDefinition
from kiosk.rea.program import Program

FOLDER = "things"
_PHOTOGRAPH = re.compile(
    rf"(?i){FOLDER}/([^/]+)/[^/]+\.(jpe?g|png|webp|hei[cf]|avif|tiff?|bmp|gif)"
)


def things_among(paths: Iterable[str]) -> dict[str, list[str]]:
    """The paths of each thing's photographs, by its name."""
    things: dict[str, list[str]] = {}
    for found in filter(None, map(_PHOTOGRAPH.fullmatch, sorted(paths))):
        things.setdefault(composed(found[1]), []).append(found[0])
    return things


def card_for_thing(program: Program, thing: str) -> CardDefinition | None:
    """The first card whose own pattern takes a thing."""
    cards = program.triggered.get("vision", ())
    return next((card for card in cards if card.match and card.match.search(thing)), None)
