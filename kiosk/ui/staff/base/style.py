"""The colours and sizes of staff mode."""

import math
from dataclasses import replace
from gettext import NullTranslations
from typing import Literal

from kiosk.ui.toolkit.style.metrics import Metrics
from kiosk.ui.toolkit.style.style import Style
from kiosk.ui.toolkit.style.theme import LAMPLIGHT, WHITE, Colour, colour
from kiosk.ui.toolkit.widgets.box import Size

Status = Literal["good", "warning", "bad", "waiting", "off"]

MARKS: dict[Status, tuple[str, Colour]] = {
    "good": ("tick", colour("#1b7340")),
    "warning": ("alert", colour("#965a00")),
    "bad": ("close", colour("#b3261e")),
    "waiting": ("dots", colour("#1a5fa8")),
    "off": ("dash", colour("#63707c")),
}
"""Each has a shape as well as a colour."""

DAYLIGHT = replace(
    LAMPLIGHT,
    page=colour("#f1f4f7"),
    table=colour("#e2e8ee"),
    raised=WHITE,
    line=colour("#bcc7d2"),
    ink=colour("#17222d"),
    quiet=colour("#4f5d6a"),
    accent=colour("#1a5fa8"),
    on_accent=WHITE,
    link=colour("#1a5fa8"),
    focus=colour("#d9480f"),
    live=colour("#ff9d94"),
    shade=colour("#cfd8e1"),
)
_BLACK = colour("#000000")
SUNLIGHT = replace(DAYLIGHT, page=WHITE, line=_BLACK, ink=_BLACK, quiet=_BLACK, accent=_BLACK)
"""For pages that are read out of doors, where tints and greys wash out."""
BAND = replace(
    DAYLIGHT,
    page=colour("#1d3550"),
    raised=colour("#2c4a6b"),
    line=colour("#5f7f9f"),
    ink=WHITE,
    quiet=WHITE,
)
"""For the band across the top."""

_USUAL_DIAGONAL_MM = 178
"""Of the seven-inch panel that is assumed where the settings give no width."""


def staff_style(style: Style, size: Size, millimetres_wide: float | None) -> Style:
    """The style for staff, who stand close: a handheld's type, whatever the visitor chose."""
    assumed = _USUAL_DIAGONAL_MM * size[0] / math.hypot(*size)
    metrics = Metrics.for_window(
        *size, millimetres_wide=millimetres_wide or assumed, handheld=True, text_scale=1.1
    )
    return replace(
        style, theme=DAYLIGHT, metrics=metrics, translations=NullTranslations(), rtl=False
    )
