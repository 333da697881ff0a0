"""What each instruction does."""

from kiosk.engine.machine import Step
from kiosk.engine.steps import (
    choices,
    control,
    dealing,
    games,
    jumps,
    live_text,
    machines,
    prose,
    reigns,
    things,
    together,
    world,
)

STEPS: dict[type, Step] = {
    **prose.STEPS,
    **control.STEPS,
    **jumps.STEPS,
    **choices.STEPS,
    **dealing.STEPS,
    **reigns.STEPS,
    **games.STEPS,
    **things.STEPS,
    **world.STEPS,
    **live_text.STEPS,
    **machines.STEPS,
    **together.STEPS,
}
