"""Swipe play in a terminal, as lines of text."""

from collections.abc import Iterator

from kiosk.engine.court import Ending, MeterView
from kiosk.engine.view import View

_DOTS = {"small": "•", "large": "●"}
_CELLS = 10


def tidings(view: View) -> Iterator[str]:
    """What has just happened, and what a new reign may aim for."""
    yield from (f"✓ {objective.name}" for objective in view.just_achieved)
    if view.just_ended:
        yield _obituary(view.just_ended)
    if view.reign and view.reign.is_first and not view.interrupted:
        yield from (f"○ {objective.name}" for objective in view.reign.objectives)


def gauge(meter: MeterView) -> str:
    share = min(1, max(0, (meter.value - meter.min) / (meter.max - meter.min)))
    return f"{('█' * round(share * _CELLS)).ljust(_CELLS, '░')} {meter.name} {meter.value:g}"


def choices(view: View) -> list[str]:
    """Each with a small or a large dot for every meter that it would change."""
    names, labels = {meter.id: meter.name for meter in view.meters}, list(view.choices)
    for index, preview in enumerate(view.previews):
        labels[index] += "".join(f"   {_DOTS[size]} {names[id]}" for id, size in preview.items())
    return labels


def _obituary(ending: Ending) -> str:
    cause = "the cards ran out"
    if death := ending.death:
        cause = f"{death.meter_name} too {death.side}"
        cause = f"{death.name} ({cause})" if death.name else cause
    return f"Reign {ending.number} ended in {ending.unit} {ending.length}: {cause}."
