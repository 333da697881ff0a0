"""Makes the view of a find, and says what a reader should look for. Looking changes nothing."""

from dataclasses import replace

from kiosk.engine.presenters.places import stop_name, stops_ahead
from kiosk.engine.presenters.story import present_coins
from kiosk.engine.view import FindView, Tally
from kiosk.engine.vm import finds
from kiosk.engine.vm.machine import Machine
from kiosk.rea.instructions import Wait


def present_find(machine: Machine) -> FindView | None:
    if not (find := machine.state.find):
        return None
    stops = finds.stops(machine)
    place = find.place if find.place in stops else None
    return FindView(
        find.card,
        place and stop_name(machine, place),
        Tally(len(finds.visited(machine)), len(stops)) if place else _tally(machine, find.card),
        find.items,
        present_coins(machine, replace(machine.state.wallet, total=find.coins)),
        find.aside,
    )


def _tally(machine: Machine, card: str | None) -> Tally | None:
    """Counts the labels that have been found, if this card is one of them."""
    index = machine.input_index
    if card not in index.labels:
        return None
    found = set(map(index.labels.get, machine.state.drawn)) - {None}
    return Tally(len(found), index.label_count)


def asked_for(machine: Machine, awaiting: str | None) -> str | None:
    """Gives the kind of input that the story waits for, or else the one that would move it on."""
    if awaiting:
        return awaiting
    if _has_hidden_scan(machine):
        return "scan"
    is_waiting = any(isinstance(watch, Wait) for watch in machine.state.watches())
    if machine.state.fenced or machine.frame.aside or not is_waiting:
        return None
    labelled, drawn = machine.input_index.labelled, machine.state.drawn
    unfound = {kind for kind, ids in labelled.items() if not drawn >= ids}
    shown = next((kind for kind in ("scan", "vision") if kind in unfound), None)
    if stops_ahead(machine) and ("location" in machine.sensors.kinds or not shown):
        return "location"
    return shown


def _has_hidden_scan(machine: Machine) -> bool:
    bound = machine.bindings.cards.get("scan", ())
    hidden = (option.offer for option in machine.frame.pending if option.offer.hidden)
    cards = (machine.program.cards.get(offer.action or "") for offer in hidden)
    return any(card and ("scan" in card.activations or card.id in bound) for card in cards)
