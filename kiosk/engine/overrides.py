"""Places as staff have corrected them on site. No save holds any of it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from types import MappingProxyType

from kiosk.engine.values.geometry import Point, Shape, moved


@dataclass(frozen=True)
class Override:
    """A new centre or radius for one place."""

    centre: Point | None = None
    """The area keeps its shape, and is moved so that its `centre_of` is here."""
    radius: float | None = None
    """In metres. For an area that has none, it is a margin all round."""

    def applied_to(self, area: Shape | None) -> Shape | None:
        if area is None:
            return (
                Shape("circle", (self.centre,), self.radius)
                if self.centre and self.radius
                else None
            )
        if self.radius is not None:
            has_radius = area.kind in ("circle", "buffer")
            area = area if has_radius else Shape("buffer", (area,))
            area = replace(area, radius=self.radius)
        return moved(area, self.centre) if self.centre else area


Overrides = Mapping[str, Override]
"""By the name of a zone, a waypoint or a bound place. Other names do nothing."""

NO_OVERRIDES: Overrides = MappingProxyType({})
