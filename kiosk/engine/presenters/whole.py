"""Puts a whole view together from its parts. Looking changes nothing."""

from types import NoneType

from kiosk.engine.presenters import story, swipe, worlds
from kiosk.engine.presenters.finds import asked_for, present_find
from kiosk.engine.state.model import Awaiting, Choosing, Ended, Playing
from kiosk.engine.state.step_log import StepResult
from kiosk.engine.view import Hand, Preview, Question, View, Waiting
from kiosk.engine.vm.machine import Machine

_WAITING: dict[type, Waiting] = {
    Choosing: "choice",
    Hand: "hand",
    Question: "answer",
    Awaiting: "world",
    NoneType: "world",  # The opening is held back for the group.
    Playing: "game",
    Ended: "end",
}


def present(
    machine: Machine,
    step: int,
    result: StepResult,
    previews: tuple[Preview, ...],
    *,
    can_undo: bool,
) -> View:
    """Builds the view of a lone reader. `with_group` adds to it for one in a group."""
    state, frame = machine.state, machine.frame
    pause, awaiting = frame.pause, story.awaited(machine)
    return View(
        step,
        _WAITING[type(pause)],
        result.result,
        result.reason,
        result.blocks,
        page=state.page,
        links=story.open_links(machine),
        choices=frame.choices,
        hand=pause if isinstance(pause, Hand) else None,
        question=frame.question,
        decks=story.present_decks(machine),
        bag=tuple(state.bag),
        wallet=story.present_coins(machine, state.wallet) if state.wallet.total else (),
        fenced=state.fenced,
        interrupted=frame.aside,
        can_undo=can_undo,
        awaiting=awaiting,
        asks_for=asked_for(machine, awaiting),
        find=present_find(machine),
        found_again=result.found_again,
        listening_for=story.listening_for(machine),
        countdown=story.present_countdown(machine),
        vibration=result.vibration,
        stopped=result.stopped,
        card=result.card,
        meters=swipe.present_meters(machine),
        previews=previews,
        achieved=state.achieved,
        reign=swipe.present_reign(machine),
        just_achieved=result.just_achieved,
        just_ended=result.just_ended,
        game=worlds.present_game(machine),
        worlds=worlds.present_select(machine),
    )
