"""Every size on the screen, in pixels."""

import math
from dataclasses import dataclass

CARD_ASPECT = 7 / 5
"""A card's height over its width."""

TOUCH_MM = 12
KIOSK_CAPITALS_MM = 3.0
HANDHELD_CAPITALS_MM = 2.8
LARGE_CAPITALS_MM = 4.8
LARGE_SCALE = 1.5
"""From this text scale up, capitals are large ones."""
CAPITAL_SHARE = 0.66
"""Of a font's size. Charis's capitals are 0.671 and Roboto's 0.711, less what hinting takes."""

_BODY = 35
_ROOMY = 400
"""The least area, in squares of the story's type size, that is worth dividing in two."""


@dataclass(frozen=True)
class Metrics:
    """The sizes for one window. They are designed at 720x1280, and scale with its area.

    Where the panel's real width is known, text and targets grow to their least in millimetres.
    """

    scale: float
    wide: bool
    """Whether things go side by side, not one above another."""
    text_scale: float = 1
    least_touch: int = 0
    least_body: int = 0
    area: float = math.inf

    @classmethod
    def for_window(
        cls,
        width: float,
        height: float,
        *,
        millimetres_wide: float | None = None,
        handheld: bool = False,
        text_scale: float = 1.0,
    ) -> "Metrics":
        by_area = math.sqrt(width * height / (720 * 1280))
        per_mm = width / millimetres_wide if millimetres_wide else 0
        capitals = HANDHELD_CAPITALS_MM if handheld else KIOSK_CAPITALS_MM
        if text_scale >= LARGE_SCALE:
            capitals = max(capitals, LARGE_CAPITALS_MM / text_scale)
        return cls(
            scale=max(0.3, min(by_area, width / 680, height / 680)),
            wide=width > 1.15 * height,
            text_scale=text_scale,
            least_touch=math.ceil(TOUCH_MM * per_mm),
            least_body=math.ceil(capitals * per_mm / CAPITAL_SHARE),
            area=width * height,
        )

    def px(self, designed: float) -> int:
        """A length. For the size of a font, use `text`."""
        return max(1, round(designed * self.scale))

    def text(self, designed: float) -> int:
        """The size of a font. On a small panel, headings and small print grow less than prose."""
        share = designed / _BODY
        least = self.least_body * share ** (1.7 if share < 1 else 0.5)
        return round(max(self.px(designed), least) * self.text_scale)

    @property
    def cramped(self) -> bool:
        """Whether so few words fit that things should share one column, and scroll together."""
        return self.area < _ROOMY * self.body**2

    @property
    def title(self) -> int:
        return self.text(46)

    @property
    def body(self) -> int:
        return self._story(31 if self.wide else _BODY)

    @property
    def choice(self) -> int:
        return self._story(29 if self.wide else 33)

    @property
    def label(self) -> int:
        return self.text(26)

    @property
    def caption(self) -> int:
        return self.text(22)

    @property
    def touch(self) -> int:
        """The least height of anything to tap."""
        return max(self.px(84), self.least_touch)

    @property
    def narrowest(self) -> int:
        """The least width of a key. With no real width to go by, it is a telephone's."""
        return self.least_touch or self.px(56)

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
        return max(self.px(900), 25 * self.body)

    def _story(self, designed: float) -> int:
        return round(max(self.px(designed), self.least_body) * self.text_scale)
