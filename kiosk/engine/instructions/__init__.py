"""What each instruction does."""

from kiosk.engine.instructions import (
    choices,
    control,
    dealing,
    group,
    items,
    jumps,
    live_text,
    prose,
    state_machines,
    swipe,
    waits,
    worlds,
)
from kiosk.engine.vm.machine import InstructionHandler

HANDLERS: dict[type, InstructionHandler] = {
    **prose.STEPS,
    **control.STEPS,
    **jumps.STEPS,
    **choices.STEPS,
    **dealing.STEPS,
    **swipe.STEPS,
    **worlds.STEPS,
    **items.STEPS,
    **waits.STEPS,
    **live_text.STEPS,
    **state_machines.STEPS,
    **group.STEPS,
}
