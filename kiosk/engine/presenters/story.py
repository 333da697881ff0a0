"""Makes the parts of a view that every story has. Looking changes nothing."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import dropwhile, groupby, takewhile

from kiosk.engine.state.model import Awaiting, Wallet
from kiosk.engine.values.types import show
from kiosk.engine.view import (
    Block,
    CardView,
    Coins,
    CollectionSection,
    Countdown,
    DeckView,
    FaceView,
    LayerView,
    LinkView,
    paragraphs,
)
from kiosk.engine.vm.card_moves import handlers_for
from kiosk.engine.vm.machine import Machine
from kiosk.rea.builtins import ARITY, CLOCKS
from kiosk.rea.definitions import CardDefinition
from kiosk.rea.expressions import Constant, Expression
from kiosk.rea.instructions import AwaitInput, Meet, Wait, Write
from kiosk.rea.program import Program, spoken_name

LONGEST_STAND_IN = 28
"""Characters of a card's words that stand in for its name."""


def present_decks(machine: Machine) -> dict[str, DeckView]:
    return {
        deck.id: DeckView(
            machine.fill(deck.name) or spoken_name(deck.id),
            machine.remaining(deck),
            len(deck.cards),
            machine.fill(deck.back) or None,
            machine.fill(deck.description) or None,
        )
        for deck in machine.program.decks.values()
    }


def present_coins(machine: Machine, wallet: Wallet) -> tuple[Coins, ...]:
    held = wallet.coins().items()
    return tuple(Coins(machine.wording(wallet.names[coin]), n) for coin, n in held if n)


def present_countdown(machine: Machine) -> Countdown | None:
    wait, membership = machine.frame.wait, machine.state.membership
    if wait and wait.escape and isinstance(wait.watch, Meet) and membership:
        return Countdown(max(0, wait.escape - wait.waited), wait.escape)
    timers = [each.timer for each in machine.state.frames if each.timer]
    return Countdown(timers[-1].left, timers[-1].total) if timers else None


def _wakeable_kinds(machine: Machine) -> set[str]:
    """Gives the kinds of input that have a card to wake, now or later, or to show again."""
    index, state = machine.input_index, machine.state
    kinds = {kind for kind, ids in index.wakeable.items() if not state.spent.has_all(ids)}
    for kind, ids in index.findable.items():
        if kind not in kinds and not ids.isdisjoint(state.found):
            kinds.add(kind)
    return kinds


def usable_kinds(machine: Machine) -> frozenset[str]:
    return machine.program.sensors.union(
        _wakeable_kinds(machine), machine.input_index.bound_actions
    )


def awaited(machine: Machine) -> str | None:
    frame = machine.frame
    match frame.wait and frame.wait.watch:
        case AwaitInput(kind=kind):
            return kind
        case Meet():
            return None
        case Wait(needs=needs) if "location" in needs:
            return "location"
        case Wait(until=until, needs=needs):
            return "time" if not needs and reads_clock(until) else None
    return "time" if isinstance(frame.pause, Awaiting) else None


def reads_clock(condition: Expression) -> bool:
    """Whether time alone could make a condition true. A constant waits only for time."""
    return (
        isinstance(condition.term, Constant)
        or any(variable.path[:2] == ("context", "time") for variable in condition.variables)
        or any(call.name in CLOCKS or call.name not in ARITY for call in condition.calls)
    )


def listening_for(machine: Machine) -> frozenset[str]:
    frame, program = machine.frame, machine.program
    kinds = {watch.kind for watch in machine.state.watches() if isinstance(watch, AwaitInput)}
    if machine.state.fenced:
        return frozenset(kinds)
    for option in frame.pending:
        if option.offer.action and (card := program.cards.get(option.offer.action)):
            kinds.update(card.activations)
            kinds.update(kind for kind, ids in machine.bindings.cards.items() if card.id in ids)
    return frozenset(
        kinds if frame.is_busy else kinds | _wakeable_kinds(machine) | program.handled_kinds
    )


def present_card(machine: Machine, card_id: str) -> CardView | None:
    program, held = machine.program, machine.state.bag.get(card_id, 0)
    has_use = bool(handlers_for(program, "use", card_id))
    if not (card := program.cards.get(card_id)):
        return (
            CardView(card_id, spoken_name(card_id), held=held, playable=has_use) if held else None
        )
    with machine.trial():
        faces = tuple(
            FaceView(machine.render(f.content), f.vertical, f.horizontal) for f in card.faces
        )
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
            LayerView(machine.fill(layer.image), layer.vertical, layer.horizontal, layer.width)
            for layer in card.layers
            if not layer.when or machine.holds(layer.when)
        ),
        detail,
        links_in([*(block for face in faces for block in face.blocks), *detail]),
        held,
        card.has_body or has_use,
        property_of(machine, card_id, "alt") or None,
        property_of(machine, card_id, "credit") or None,
    )


def present_to_visitor(machine: Machine, card_id: str) -> CardView | None:
    """A card as a visitor sees it, which borrows a name or a picture that it lacks.

    The id of a card is the author's own business. That of an item or a character is its name.
    """
    view, card = present_card(machine, card_id), machine.program.cards.get(card_id)
    if not (view and card):
        return view
    speaker = card.speaker
    if speaker and not view.image:
        view = replace(view, image=property_of(machine, speaker, "image") or None)
    if card.set in ("item", "character") or property_of(machine, card_id, "name"):
        return view
    printed = [text for face in view.faces for text in paragraphs(face.blocks)]
    words = next(filter(None, [*printed, view.description]), "") or _opening_words(card)
    name = name_of(machine, speaker) if speaker else _first_few(words)
    return replace(view, name=name, is_named=False)


def _opening_words(card: CardDefinition) -> str:
    code = dropwhile(lambda step: not isinstance(step, Write), card.body.code)
    run = takewhile(lambda step: isinstance(step, Write), code)
    return "".join(step.text for step in run if isinstance(step, Write))


def _first_few(words: str) -> str:
    words = " ".join(words.split())
    if len(words) <= LONGEST_STAND_IN:
        return words
    return words[:LONGEST_STAND_IN].rsplit(" ", 1)[0].rstrip(",.;:") + "…"


def has_collection(program: Program) -> bool:
    """Whether `present_collection` would give anything, which takes long with many cards."""
    has_loose = any(card.set != "action" for card in program.loose_cards)
    return has_loose or any(deck.cards for deck in program.decks.values())


def present_collection(machine: Machine) -> tuple[CollectionSection, ...]:
    """Builds the Collection. Actions are left out, as many are secrets."""
    program = machine.program

    def section(
        name: str, cards: list[CardDefinition], back: str | None = None
    ) -> CollectionSection:
        ids = tuple(card.id for card in sorted(cards, key=lambda card: card.order))
        met = frozenset(id for id in ids if id in machine.state.met)
        has_photographs = any("alt" in c.properties or "credit" in c.properties for c in cards)
        has_finds = not met.isdisjoint(machine.state.found)
        return CollectionSection(name, ids, met, back, has_photographs, has_finds)

    def set_name(card: CardDefinition) -> str:
        is_own_set = card.set in program.sets
        return machine.fill(program.sets[card.set]) or spoken_name(card.set) if is_own_set else ""

    decks = [
        section(
            machine.fill(deck.name) or spoken_name(deck.id),
            deck.cards,
            machine.fill(deck.back) or None,
        )
        for deck in program.decks.values()
        if deck.cards
    ]
    loose = [card for card in program.loose_cards if card.set != "action"]
    rooms: dict[str, list[CardDefinition]] = {}
    for card in sorted(loose, key=lambda card: card.order):
        rooms.setdefault(property_of(machine, card.id, "room").strip(), []).append(card)
    others = sorted(rooms.pop("", []), key=lambda card: (not set_name(card), set_name(card)))
    shelves = [*rooms.items(), *((name, list(cards)) for name, cards in groupby(others, set_name))]
    return (*decks, *(section(name, cards) for name, cards in shelves))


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


def open_links(machine: Machine) -> tuple[LinkView, ...]:
    """Gives the links that can be followed. Those under an interruption wait for its end."""
    page = machine.state.page
    return links_in([block for block in page if block.aside] if machine.frame.aside else page)


def links_in(blocks: Iterable[Block]) -> tuple[LinkView, ...]:
    links = [span.link for block in blocks for span in block.spans if span.link]
    return tuple(dict.fromkeys(links)) if links else ()
