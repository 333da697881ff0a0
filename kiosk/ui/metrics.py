"""Every size on the screen, in pixels."""

import math
from dataclasses import dataclass

CARD_ASPECT = 7 / 5
"""A card's height over its width."""


@dataclass(frozen=True)
class Metrics:
    """Sizes are designed at 720x1280, and follow the area of the window from there."""

    scale: float
    wide: bool
    """Whether things go side by side, not one above another."""

    @classmethod
    def for_window(cls, width: float, height: float) -> "Metrics":
        by_area = math.sqrt(width * height / (720 * 1280))
        return cls(max(0.3, min(by_area, width / 680, height / 680)), wide=width > 1.15 * height)

    def px(self, designed: float) -> int:
        return max(1, round(designed * self.scale))

    @property
    def title(self) -> int:
        return self.px(46)

    @property
    def body(self) -> int:
        return self.px(31 if self.wide else 35)

    @property
    def label(self) -> int:
        return self.px(26)

    @property
    def caption(self) -> int:
        return self.px(22)

    @property
    def touch(self) -> int:
        """The height of anything to tap."""
        return self.px(84)

    @property
    def slop(self) -> int:
        """How far a finger may slip and still tap."""
        return self.px(18)

    @property
    def margin(self) -> int:
        return self.px(36)

    @property
    def gap(self) -> int:
        return self.px(16)

    @property
    def radius(self) -> int:
        return self.px(18)

    @property
    def hairline(self) -> int:
        return self.px(1.6)

    @property
    def measure(self) -> int:
        """The longest line that is comfortable to read."""
        return self.px(900)
