"""Numbers that staff change with arrows, as on an alarm clock."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from kiosk.ui.staff.widgets import Widgets
from kiosk.ui.typography.typeset import Font
from kiosk.ui.widgets.box import Box, column
from kiosk.ui.widgets.buttons import PushButton


def stepper(w: Widgets, name: str, value: str, step: Callable[[int], object]) -> Box:
    """A column as wide as `w`: an arrow up, the value, and an arrow down. `step` gets 1 or -1."""
    metrics = w.kit.metrics
    arrow = partial(PushButton, w.kit, "", width=w.width, radius=w.radius)
    font = replace(w.body, size=metrics.text(34), bold=True)
    parts = [
        w.words(name, Font(w.small.size, "sans"), w.kit.theme.quiet, w.width, 1),
        arrow(partial(step, 1), icon="up", spoken=f"{name} up"),
        w.words(value, font, w.kit.theme.ink, w.width, 1),
        arrow(partial(step, -1), icon="down", spoken=f"{name} down"),
    ]
    return column(parts, w.gap / 2, centred=True)
