"""What each instruction does."""

from kiosk.engine.instructions import (
    choices,
    control,
    dealing,
    group,
    jumps,
    prose,
    state_machines,
    swipe,
    waits,
    worlds,
)
from kiosk.engine.vm.machine import InstructionHandler

HANDLERS: dict[type, InstructionHandler] = {
    **prose.HANDLERS,
    **control.HANDLERS,
    **jumps.HANDLERS,
    **choices.HANDLERS,
    **dealing.HANDLERS,
    **swipe.HANDLERS,
    **worlds.HANDLERS,
    **waits.HANDLERS,
    **state_machines.HANDLERS,
    **group.HANDLERS,
}
