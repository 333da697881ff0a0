"""Instructions that move the story somewhere else: anchors, diverts, tunnels and gates."""

from kiosk.engine.instructions.control import assign
from kiosk.engine.state.model import CallFrame, Ended
from kiosk.engine.view import LinkView
from kiosk.engine.vm.machine import InstructionHandler, Machine
from kiosk.rea import instructions as op

Destination = tuple[op.Routine, op.Anchor | None]


def destination(machine: Machine, link: LinkView) -> Destination | None:
    """Where a link leads: a part, or the routine of an anchor."""
    if link.target.startswith("#"):
        anchor = find_anchor(machine, link.target[1:], machine.program.routines.get(link.origin))
        return (anchor.routine, anchor) if anchor else None
    part, scene = machine.program.find_part(link.target)
    return (part, part.anchors.get(scene)) if part else None


def go_to(machine: Machine, anchor: op.Anchor) -> None:
    """Goes to an anchor: for good in the story, and for that one section in a side path."""
    while machine.frame.kind == "function" and machine.frame.routine is not anchor.routine:
        machine.pop()
    frame = machine.frame
    if frame.kind == "story" and anchor.routine.kind != "part":
        open_section(machine, anchor)
        return
    if frame.kind == "story" and anchor.routine is not frame.routine:
        _begin_part(machine, anchor.routine, anchor)
    is_section = frame.kind == "tunnel" or (frame.kind != "story" and anchor.routine.kind == "part")
    frame.routine, frame.index = anchor.routine, anchor.index
    frame.section = anchor if is_section else None
    frame.pause, frame.options = None, ()


def open_section(machine: Machine, anchor: op.Anchor, *, aside: bool = False) -> None:
    arguments = machine.frame.arguments
    frame = CallFrame("tunnel", anchor.routine, anchor.index, section=anchor, arguments=arguments)
    frame.aside = aside
    machine.push([frame])


def enter_part(machine: Machine, part: op.Routine, scene: op.Anchor | None) -> None:
    """Goes to a part, leaving every side path for good."""
    machine.state.page = ()
    machine.unwind_to(0)
    machine.output.end_block()
    _begin_part(machine, part, scene)
    machine.state.frames[0] = CallFrame("story", part, scene.index if scene else 0)


def _begin_part(machine: Machine, part: op.Routine, scene: op.Anchor | None) -> None:
    """Runs the opening `{set}`s that a scene passes over. Coming back resets only `part.`."""
    machine.state.variables.clear("part")
    machine.step_log.parts.append(part.position.file.path)
    if not part.opening:
        return
    mark = f"{part.name}#opened"
    is_return = part is machine.program.entry or mark in machine.state.counters
    machine.state.counters[mark] = 1
    for step in part.opening if scene else ():
        is_passed = scene and step.value.position.offset < scene.position.offset
        if is_passed and (step.target.path[0] == "part" or not is_return):
            value = machine.evaluate(step.value)
            assign(machine, step.target, value, step.value.position, step.value)


def find_anchor(machine: Machine, name: str, origin: op.Routine | None) -> op.Anchor | None:
    program = machine.program
    own_part = origin and program.parts.get(origin.position.file.path)
    nearest = filter(None, (origin, own_part, machine.state.frames[0].routine))
    return program.find_anchor(name, *nearest)


def _anchor(machine: Machine, frame: CallFrame, step: op.Anchor) -> None:
    if frame.section and step.ends_section_of(frame.section):
        machine.pop()
        return
    machine.step_log.anchors.append(step)
    for name in step.names:
        machine.state.anchor_counts[name] = machine.state.anchor_counts.get(name, 0) + 1


def _divert(machine: Machine, frame: CallFrame, step: op.Divert) -> None:
    anchor = find_anchor(machine, step.anchor, frame.routine)
    if not anchor or not machine.may_repeat(step, step.position):
        return
    if step.tunnel:
        open_section(machine, anchor)
    elif anchor.routine is frame.routine or machine.may_leave(step.position):
        go_to(machine, anchor)


def _leave_tunnel(machine: Machine, frame: CallFrame, step: op.LeaveTunnel) -> None:
    if frame.kind == "story":
        machine.reporter.add("link/tunnel-return-without-entry", step.position)
    else:
        machine.returned = None
        machine.pop()


def _gate(machine: Machine, _: CallFrame, step: op.Gate) -> None:
    if not machine.may_leave(step.position):
        return
    part, scene = machine.program.find_part(step.target)
    if part and machine.may_repeat(step, step.position):
        enter_part(machine, part, part.anchors.get(scene))
    else:
        story = machine.unwind_to(0)
        story.index, story.pause = len(story.routine.code), Ended()


HANDLERS: dict[type, InstructionHandler] = {
    op.Anchor: _anchor,
    op.Divert: _divert,
    op.LeaveTunnel: _leave_tunnel,
    op.Gate: _gate,
}
