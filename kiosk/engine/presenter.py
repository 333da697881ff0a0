"""Makes views of a reading. Looking changes nothing."""

from collections.abc import Iterable

from kiosk.engine.language.values import show
from kiosk.engine.machine import Machine
from kiosk.engine.moves import handlers_for
from kiosk.engine.state import Choosing, Ended
from kiosk.engine.view import (
    Block,
    CardView,
    Coins,
    DeckView,
    Face,
    Hand,
    Layer,
    Link,
    Question,
    View,
    Waiting,
)
from kiosk.rea.expressions import Expression
from kiosk.rea.program import spoken_name

_WAITING: dict[type, Waiting] = {Choosing: "choice", Hand: "hand", Question: "answer", Ended: "end"}


def present(machine: Machine, step: int, *, can_undo: bool) -> View:
    state, frame = machine.state, machine.frame
    pause, wallet = frame.pause, state.wallet
    question = pause.question if isinstance(pause, Choosing) else pause
    return View(
        step,
        _WAITING[type(pause)],
        page=state.page,
        links=links_in(block for block in state.page if block.aside or not frame.aside),
        choices=tuple(o.label for o in pause.visible) if isinstance(pause, Choosing) else (),
        hand=pause if isinstance(pause, Hand) else None,
        question=question if isinstance(question, Question) else None,
        decks={
            deck.id: DeckView(
                machine.fill(deck.name) or spoken_name(deck.id),
                machine.remaining(deck),
                len(deck.cards),
                machine.fill(deck.back) or None,
                machine.fill(deck.description) or None,
            )
            for deck in machine.program.decks.values()
        },
        bag=tuple(state.bag),
        wallet=tuple(Coins(wallet.names[coin], n) for coin, n in wallet.coins().items() if n),
        fenced=state.fenced,
        interrupted=frame.aside,
        can_undo=can_undo,
    )


def present_card(machine: Machine, card_id: str) -> CardView | None:
    program, held = machine.program, machine.state.bag.get(card_id, 0)
    has_use = bool(handlers_for(program, "use", card_id))
    if not (card := program.cards.get(card_id)):
        return (
            CardView(card_id, spoken_name(card_id), held=held, playable=has_use) if held else None
        )
    with machine.trial():
        faces = tuple(Face(machine.render(f.content), f.vertical, f.horizontal) for f in card.faces)
        detail = tuple(block for each in card.detail for block in machine.render(each))
    deck = program.decks.get(card.deck or "")
    return CardView(
        card_id,
        name_of(machine, card_id),
        property_of(machine, card_id, "description") or None,
        property_of(machine, card_id, "image") or None,
        (machine.fill(deck.back) or None) if deck else None,
        faces,
        tuple(
            Layer(machine.fill(layer.image), layer.vertical, layer.horizontal, layer.width)
            for layer in card.layers
            if not layer.when or machine.holds(layer.when)
        ),
        detail,
        links_in([*(block for face in faces for block in face.blocks), *detail]),
        held,
        card.has_body or has_use,
    )


def name_of(machine: Machine, card_id: str) -> str:
    return property_of(machine, card_id, "name") or spoken_name(card_id)


def property_of(machine: Machine, card_id: str, key: str) -> str:
    card = machine.program.cards.get(card_id)
    written = card.properties.get(key, ()) if card else ()
    return (
        show(machine.evaluate(written))
        if isinstance(written, Expression)
        else machine.fill(written)
    )


def links_in(blocks: Iterable[Block]) -> tuple[Link, ...]:
    return tuple(dict.fromkeys(span.link for block in blocks for span in block.spans if span.link))
