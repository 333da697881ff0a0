"""Makes the views of swipe play. Looking changes nothing."""

from itertools import islice, product
from typing import get_args

from kiosk.engine.presenters.story import name_of, property_of
from kiosk.engine.state.model import Reign
from kiosk.engine.view import (
    Block,
    Chronicle,
    Death,
    Ending,
    MeterView,
    ObjectiveView,
    ReignView,
    Side,
    Speaker,
)
from kiosk.engine.vm import meters
from kiosk.engine.vm.machine import Machine
from kiosk.rea.program import spoken_name

OBJECTIVES_SHOWN = 3


def present_meters(machine: Machine) -> tuple[MeterView, ...]:
    return tuple(
        MeterView(
            meter.id,
            _meter_name(machine, meter.id),
            machine.fill(meter.icon) or None,
            meters.level(machine, meter),
            meters.plain(meter.min),
            meters.plain(meter.max),
        )
        for meter in machine.program.meters.values()
    )


def present_reign(machine: Machine) -> ReignView | None:
    state, program = machine.state, machine.program
    if not (reign := state.reign):
        return None
    playing = (frame.card for frame in state.foreground() if frame.card and frame.index)
    card = program.cards.get(next(playing, ""))
    before, blocks = _split(state.page, card.id if card else None, aside=machine.frame.aside)
    still_open = (id for id in program.objectives if id not in state.achieved)
    deck = program.decks.get(reign.deck)
    return ReignView(
        reign.number,
        meters.count_at(machine, meters.LENGTH),
        reign.unit,
        card.id if card else None,
        _speaker(machine, card.speaker) if card and card.speaker else None,
        blocks,
        before,
        is_first=not (reign.answered or reign.cause),
        is_last=bool(reign.cause) and machine.frame.aside == state.frames[reign.depth].aside,
        objectives=tuple(
            present_objective(machine, id) for id in islice(still_open, OBJECTIVES_SHOWN)
        ),
        back=(machine.fill(deck.back) or None) if deck else None,
    )


def present_objective(machine: Machine, objective_id: str) -> ObjectiveView:
    objective = machine.program.objectives[objective_id]
    return ObjectiveView(
        objective_id,
        machine.fill(objective.name) or spoken_name(objective_id),
        machine.fill(objective.description) or None,
        objective_id in machine.state.achieved,
    )


def present_ending(machine: Machine, reign: Reign) -> Ending:
    death = _death(machine, *reign.cause) if reign.cause else None
    return Ending(reign.number, reign.length, reign.unit, death)


def chronicle(machine: Machine) -> Chronicle:
    state, program = machine.state, machine.program
    cards = {card.id for card in program.cards.values() if card.set == "card" or card.deck}
    return Chronicle(
        tuple(present_objective(machine, id) for id in program.objectives),
        tuple(_death(machine, *bound) for bound in product(program.meters, get_args(Side))),
        tuple(_speaker(machine, id) for id in program.characters),
        sum(card in state.met for card in cards),
        len(cards),
        tuple(present_ending(machine, reign) for reign in state.longest),
        meters.count_at(machine, meters.COUNT),
    )


def _split(
    page: tuple[Block, ...], card: str | None, *, aside: bool
) -> tuple[tuple[Block, ...], tuple[Block, ...]]:
    """Splits a page into the latest words beside a card, and the card's own."""
    shown = [block for block in page if block.aside or not aside]
    marks = (n for n, block in enumerate(shown) if block.kind == "card" and block.source == card)
    start = max(marks, default=0)
    earlier, later = (
        [b for b in run if b.kind != "card"] for run in (shown[:start], shown[start:])
    )
    interruption = [block for block in later if block.aside != aside]
    return tuple(interruption or earlier), tuple(b for b in later if b.aside == aside)


def _meter_name(machine: Machine, meter_id: str) -> str:
    meter = machine.program.meters.get(meter_id)
    return (meter and machine.fill(meter.name)) or spoken_name(meter_id)


def _speaker(machine: Machine, character: str) -> Speaker:
    return Speaker(
        character,
        name_of(machine, character),
        property_of(machine, character, "image") or None,
        property_of(machine, character, "blink") or None,
        meters.count_at(machine, meters.stress_of(character)),
        character in machine.state.met,
    )


def _death(machine: Machine, meter_id: str, side: Side) -> Death:
    meter = machine.program.meters.get(meter_id)
    card = meter.ending(side) if meter else None
    name, image, description = (
        property_of(machine, card or "", key) or None for key in ("name", "image", "description")
    )
    seen = (meter_id, side) in machine.state.deaths
    return Death(
        meter_id, _meter_name(machine, meter_id), side, card, name, image, description, seen
    )
