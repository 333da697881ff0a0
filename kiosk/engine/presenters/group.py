"""Shows a reading's group, and hands over its messages."""

from dataclasses import replace

from kiosk.engine.group import rules
from kiosk.engine.group.model import Barrier, GroupMessage
from kiosk.engine.group.operations import Request
from kiosk.engine.state.model import Choosing
from kiosk.engine.state.step_log import StepResult
from kiosk.engine.view import Awaited, Block, GroupView, MessageView, ReaderView, Span, View
from kiosk.engine.vm.group_sync import is_for_me, meeting_name
from kiosk.engine.vm.machine import Machine
from kiosk.rea.instructions import Meet
from kiosk.rea.program import spoken_name

INBOX = 5


def notice(text: str) -> Block:
    return Block(spans=(Span(text, ("italic",)),), aside=True)


def deliver(machine: Machine) -> tuple[Block, ...]:
    """Gives what other readers have said since the last call."""
    membership = machine.state.membership
    if not membership or membership.heard >= membership.group.last_message:
        return ()
    unread = [
        m
        for m in membership.group.messages
        if m.number > membership.heard and _is_unread(machine, m)
    ]
    inbox = (*membership.inbox, *unread)[-INBOX:]
    machine.state.membership = replace(membership, heard=membership.group.last_message, inbox=inbox)
    return tuple(notice(words) for message in unread for words in message.paragraphs)


def _is_unread(machine: Machine, message: GroupMessage) -> bool:
    """Whether a message is for this reader, who has not passed the same words themselves."""
    mark, _, turn = message.mark.rpartition("@")
    has_passed = turn.isdecimal() and machine.state.counters.get(mark, 0) >= int(turn)
    return not has_passed and is_for_me(machine, message.to)


def with_group(
    view: View, machine: Machine, result: StepResult, request: Request | None, *, is_held: bool
) -> View:
    if not (membership := machine.state.membership):
        return view
    group, frame = membership.expected, machine.frame
    step = frame.wait.watch if frame.wait and not is_held else None
    meeting: Barrier | None = None
    awaited: Awaited | None = "server" if is_held else None
    voting = False
    if isinstance(step, Meet):
        unbegun = Barrier(1 if step.kind == "race" else None)
        meeting = group.meetings.get(meeting_name(machine.state, step), unbegun)
        voting = step.kind != "wait" and isinstance(frame.pause, Choosing)
        awaited = "readers" if step.kind == "wait" else None if voting else "votes"
    readers = tuple(
        ReaderView(
            reader,
            member.name,
            member.role and _role_name(machine, member.role),
            reader == membership.reader,
            bool(meeting and reader not in meeting.arrived and not member.finished),
        )
        for reader, member in group.present.items()
    )
    messages = tuple(
        MessageView(m.number, group.member(m.sender).name, m.paragraphs, m.to is not None)
        for m in membership.inbox
    )
    shown = GroupView(
        readers=readers,
        request=request,
        waiting_for=awaited,
        arrived=len(meeting.arrived) if meeting else 0,
        needed=rules.needed(group, meeting) if meeting else 0,
        voting=voting,
        apart=membership.apart,
        messages=messages,
        too_late=result.too_late,
        decided=result.decided,
    )
    return replace(_without_answers(view) if is_held else view, group=shown)


def _without_answers(view: View) -> View:
    """Takes out of a view all that could be answered, while a step is held back."""
    return replace(
        view,
        waiting="world",
        awaiting=None,
        choices=(),
        previews=(),
        hand=None,
        question=None,
        links=(),
        can_undo=False,
        worlds=(),
    )


def _role_name(machine: Machine, role: str) -> str:
    defined = machine.program.roles.get(role)
    return (machine.fill(defined.name) if defined else "") or spoken_name(role)
