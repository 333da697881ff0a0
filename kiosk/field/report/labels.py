"""Finds room on a map for each label, so that none covers another, or a mark."""

import unicodedata
from dataclasses import dataclass
from typing import NamedTuple

import shapely
from shapely.geometry.base import BaseGeometry

from kiosk.field.report.projection import Projection, Spot

_HEIGHT = 20
_LONGEST = 26
_SIDES = (1, 0), (-1, 0), (0, -1), (0, 1), (0.7, -0.7), (0.7, 0.7), (-0.7, -0.7), (-0.7, 0.7)
_REACHES = 13, 26, 44, 68


class LabelBox(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    def meets(self, other: "LabelBox") -> bool:
        across = self.left < other.right and other.left < self.right
        return across and self.top < other.bottom and other.top < self.bottom


@dataclass(frozen=True)
class MapLabel:
    text: str
    kind: str
    box: LabelBox
    leader: tuple[Spot, Spot] | None
    """A line from its mark, if it had to stand off."""

    def crosses(self, other: "MapLabel") -> bool:
        if not self.leader:
            return False
        across, down = zip(*self.leader, strict=True)
        return other.box.meets(LabelBox(min(across), min(down), max(across), max(down)))


class Labeller:
    """Places labels on a map, in the order in which they are added."""

    def __init__(self, projection: Projection, track: BaseGeometry) -> None:
        self.labels: list[MapLabel] = []
        self._projection, self._track = projection, track
        self._taken: list[LabelBox] = []
        shapely.prepare(track)

    def reserve(self, box: LabelBox) -> None:
        self._taken.append(box)

    def reserve_round(self, spot: Spot, radius: float) -> None:
        self.reserve(
            LabelBox(spot[0] - radius, spot[1] - radius, spot[0] + radius, spot[1] + radius)
        )

    def add(self, spot: Spot, kind: str, *wordings: str) -> None:
        """Use the first wording that has room, clear of the track if that can be."""
        x, y = spot
        around = LabelBox(x - 450, y - 100, x + 450, y + 100)
        taken = [box for box in self._taken if box.meets(around)]
        for text in wordings:
            free = [
                label
                for label in _candidates(spot, text, kind)
                if self._projection.shows(label.box[:2]) and self._projection.shows(label.box[2:])
                if not any(map(label.box.meets, taken))
                if not any(label.crosses(other) or other.crosses(label) for other in self.labels)
            ]
            if free:
                clear = (one for one in free if not self._track.intersects(shapely.box(*one.box)))
                self.labels.append(label := next(clear, free[0]))
                left, top, right, bottom = label.box
                self.reserve(LabelBox(left - 2, top - 2, right + 2, bottom + 2))
                return


def _candidates(spot: Spot, text: str, kind: str) -> list[MapLabel]:
    (x, y), width = spot, round(12 + sum(map(_width, text)))
    labels = []
    for reach in _REACHES:
        for across, down in _SIDES:
            end = round(x + across * reach), round(y + down * reach)
            left = end[0] + (round(across) - 1) * width / 2
            top = end[1] + (round(down) - 1) * _HEIGHT / 2
            box = LabelBox(left, top, left + width, top + _HEIGHT)
            labels.append(MapLabel(text, kind, box, (spot, end) if reach > _REACHES[0] else None))
    return labels


def shortened(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= _LONGEST else text[: _LONGEST - 1].rstrip() + "…"


def _width(letter: str) -> float:
    """Guesses a letter's width, as the font is the reader's. The page then fits the text."""
    if unicodedata.combining(letter):
        return 0
    if unicodedata.east_asian_width(letter) in "WF" or letter in "mwMW…":
        return 11.5
    return 3.9 if letter in " .,:'ijlftrI" else 8.4 if letter.isupper() else 7.1
