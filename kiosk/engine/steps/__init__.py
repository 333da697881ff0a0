"""What each instruction does."""

from kiosk.engine.machine import Step
from kiosk.engine.steps import choices, control, dealing, jumps, prose, things, world

STEPS: dict[type, Step] = {
    **prose.STEPS,
    **control.STEPS,
    **jumps.STEPS,
    **choices.STEPS,
    **dealing.STEPS,
    **things.STEPS,
    **world.STEPS,
}
