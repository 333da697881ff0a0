"""Makes the view of a find, and says what a reader should look for. Looking changes nothing."""

from dataclasses import replace

from kiosk.engine.presenters.places import stop_name, stops_ahead
from kiosk.engine.presenters.story import present_coins
from kiosk.engine.view import FindView, Tally, View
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
    labels = finds.labels(machine)
    found = {label for id, label in labels.items() if id in machine.state.drawn}
    return Tally(len(found), len(set(labels.values()))) if card in labels else None


def asked_for(machine: Machine, view: View) -> str | None:
    """Gives the kind of input that the story waits for, or else the one that would move it on."""
    if view.awaiting:
        return view.awaiting
    if _has_hidden_scan(machine):
        return "scan"
    is_waiting = any(isinstance(watch, Wait) for watch in machine.state.watches())
    if view.fenced or view.interrupted or not is_waiting:
        return None
    cards, drawn = machine.program.cards, machine.state.drawn
    unfound = (cards[id] for id in finds.labels(machine) if id not in drawn)
    kinds = {kind for card in unfound for kind in finds.label_kinds(machine, card)}
    shown = next((kind for kind in ("scan", "vision") if kind in kinds), None)
    if stops_ahead(machine) and ("location" in machine.sensors.kinds or not shown):
        return "location"
    return shown


def _has_hidden_scan(machine: Machine) -> bool:
    bound = machine.bindings.cards.get("scan", ())
    hidden = (option.offer for option in machine.frame.pending if option.offer.hidden)
    cards = (machine.program.cards.get(offer.action or "") for offer in hidden)
    return any(card and ("scan" in card.activations or card.id in bound) for card in cards)
