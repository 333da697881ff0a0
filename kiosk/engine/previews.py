"""What each choice would do to the meters, found by trying it on a copy of the reading."""

from kiosk.engine.instructions.choices import choose
from kiosk.engine.state.model import Choosing
from kiosk.engine.view import Preview, Size
from kiosk.engine.vm import meters
from kiosk.engine.vm.machine import Machine
from kiosk.rea import instructions as op
from kiosk.rea.builtins import CLOCKS
from kiosk.rea.expressions import Expression

LARGE_FROM = 0.15
"""Of a meter's range."""

_DIGITS = 9
"""Beyond these, a difference is only the rounding of sums such as 0.1 + 0.2."""
_INSTRUCTIONS = 100_000
_NOT_TRIED = op.BeginReign | op.ReignTurn | op.PlayWorld
_READ_SENSORS = CLOCKS | {"within", "has"}


class Previews:
    """A cache of previews, good until the story moves, unless a branch reads a sensor or clock."""

    def __init__(self, machine: Machine) -> None:
        self._machine = machine
        self._made_for: object = None
        self._previews: tuple[Preview, ...] = ()

    def at(self, step: int) -> tuple[Preview, ...]:
        machine, pause = self._machine, self._machine.frame.pause
        if not (machine.program.meters and isinstance(pause, Choosing)):
            return ()
        membership = machine.state.membership
        moment = step, membership and (membership.expected, membership.apart)
        if moment != self._made_for:
            copies = [_after_answer(machine, option.offer) for option in pause.visible]
            self._previews = tuple(_changes(machine, copy) for copy in copies)
            will_age = any(_reads_sensors(each) for copy in copies for each in copy.evaluated)
            self._made_for = None if will_age else moment
        return self._previews


def _after_answer(machine: Machine, offer: op.Offer) -> Machine:
    """Tries a choice on a copy: until its card or branch ends, a pause, or a reign's next move."""
    copy = machine.copy()
    copy.budget.left = _INSTRUCTIONS
    frames, asker = copy.state.frames, copy.frame
    cards = [n for n, f in enumerate(frames) if f.card and f.index and f.aside == asker.aside]
    floor = min(cards, default=max(n for n, f in enumerate(frames) if f.kind != "function"))
    end = None if cards else (len(frames), asker.routine, offer.end.index)
    asker.wait = None  # In a vote, the option is tried as if it had won.
    choose(copy, offer)
    while len(frames := copy.state.frames) > floor and (frame := frames[-1]).pause is None:
        is_over = (len(frames), frame.routine, frame.index) == end
        if is_over or isinstance(frame.routine.code[frame.index], _NOT_TRIED):
            break
        copy.execute(frame)
    return copy


def _changes(before: Machine, after: Machine) -> Preview:
    sizes: dict[str, Size] = {}
    for meter in before.program.meters.values():
        change = abs(meters.level(after, meter) - meters.level(before, meter))
        if round(change, _DIGITS):
            share = round(change / (meter.max - meter.min), _DIGITS)
            sizes[meter.id] = "small" if share < LARGE_FROM else "large"
    return sizes


def _reads_sensors(expression: Expression) -> bool:
    paths = (variable.path for variable in expression.variables)
    return any(path[0] == "context" or path[-1] == "inside" for path in paths) or any(
        call.name in _READ_SENSORS for call in expression.calls
    )
