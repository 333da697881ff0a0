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
    **prose.HANDLERS,
    **control.HANDLERS,
    **jumps.HANDLERS,
    **choices.HANDLERS,
    **dealing.HANDLERS,
    **swipe.HANDLERS,
    **worlds.HANDLERS,
    **items.HANDLERS,
    **waits.HANDLERS,
    **live_text.HANDLERS,
    **state_machines.HANDLERS,
    **group.HANDLERS,
}
