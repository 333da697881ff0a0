"""Every way that a story can go, with each condition taken as both true and false."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from kiosk.rea import instructions as op
from kiosk.rea.control_flow import following, offers_of
from kiosk.rea.definitions import CardDefinition
from kiosk.rea.expressions import Expression, fixed_name
from kiosk.rea.program import Program
from kiosk.rea.syntax.lexical import split_tags

_CAUSED_BY = {
    op.LayOut: ("acquire", "lose", "use", "missed"),
    op.ReignTurn: ("acquire", "lose", "use"),
    op.Transfer: ("acquire", "lose"),
    op.PutBack: ("lose",),
    op.Chapter: ("chapter_start", "chapter_end"),
    op.Offer: ("use",),
}
_PLAIN = (
    *(op.BeginCard, op.BeginLine, op.Break, op.Show, op.Mention, op.Vary),
    *(op.Jump, op.JumpUnless, op.AwaitChoice, op.Leave),
)


class FlowNode(NamedTuple):
    routine: op.Routine
    at: int = 0
    aside: bool = True
    """Whether it is on a side path, which returns."""
    section: op.Anchor | None = None
    """Set where the side path ends with this section."""

    @property
    def step(self) -> op.Instruction:
        return self.routine.code[self.at]

    def moved_to(self, index: int) -> "FlowNode":
        return FlowNode(self.routine, index, self.aside, self.section)


@dataclass
class Graph:
    onward: dict[FlowNode, list[FlowNode]] = field(default_factory=dict)
    """A side path is stepped over here, and entered in `calls`."""
    calls: dict[FlowNode, list[FlowNode]] = field(default_factory=dict)
    returns: set[FlowNode] = field(default_factory=set)


class StoryFlow:
    """A graph of every way that a story can go."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self.start = FlowNode(program.entry, aside=False)
        self._events: dict[str, list[FlowNode]] = {}
        for (event, _), handlers in program.handlers.items():
            self._events.setdefault(event, []).extend(FlowNode(each.body) for each in handlers)
        self._pools: dict[tuple[str | None, frozenset[str]], list[CardDefinition]] = {}
        self._bodies: dict[int, tuple[list[CardDefinition], list[op.Routine]]] = {}

    def handlers(self, *events: str) -> list[FlowNode]:
        return [spot for event in events for spot in self._events.get(event, ())]

    def pool(self, dealing: op.Dealing) -> list[CardDefinition]:
        """The cards that a deal can take. What is worked out as the story runs could be any."""
        program, deck = self.program, fixed_name(dealing.deck)
        if name := fixed_name(dealing.card):
            return [program.cards[name]] if name in program.cards else []
        if dealing.card or (dealing.deck and not deck):
            return list(program.cards.values())
        tags = split_tags(fixed_name(dealing.tags) or "")
        if (deck, tags) not in self._pools:
            cards = program.decks[deck].cards if deck in program.decks else []
            cards = cards if deck else program.loose_cards
            self._pools[deck, tags] = [card for card in cards if not tags or tags & card.tags]
        return self._pools[deck, tags]

    @cached_property
    def reigns(self) -> list[op.BeginReign]:
        return [step for step in self.program.steps() if isinstance(step, op.BeginReign)]

    @cached_property
    def reign_decks(self) -> set[str]:
        """The decks that reigns play, but none whose name is worked out as the story runs."""
        return {deck for reign in self.reigns if (deck := fixed_name(reign.deck))}

    @cached_property
    def ending_cards(self) -> list[CardDefinition]:
        meters = self.program.meters.values() if self.reigns else ()
        names = {name for meter in meters for name in (meter.low, meter.high)}
        return [card for card in self.program.cards.values() if card.id in names]

    @cached_property
    def interruptions(self) -> list[FlowNode]:
        """What may begin at any pause: a woken card, a card from the Bag, or a handler."""
        program = self.program
        held = {card for cards in program.triggered.values() for card in cards}
        for step in program.steps():
            if isinstance(step, op.Deal) and step.dealing.to_bag:
                held.update(self.pool(step.dealing))
            elif isinstance(step, op.Transfer) and step.gives:
                gift = op.Dealing("", step.item.position, to_bag=True, card=step.item)
                held.update(self.pool(gift))
        cards = [FlowNode(card.body) for card in program.cards.values() if card in held]
        return cards + self.handlers(*sorted(program.handled_kinds), "enter", "exit")

    @cached_property
    def graph(self) -> Graph:
        graph = Graph()
        pending = [self.start, *self.interruptions, *self.handlers("story_start", "story_resume")]
        while pending:
            if (spot := pending.pop()) in graph.onward:
                continue
            if _returns(spot):
                graph.returns.add(spot)
                graph.onward[spot] = []
                continue
            graph.onward[spot] = self._onward(spot)
            pending += graph.onward[spot]
            if called := self._called(spot):
                graph.calls[spot] = called
                pending += called
        return graph

    def _onward(self, spot: FlowNode) -> list[FlowNode]:
        routine, step = spot.routine, spot.step
        indexes = following(routine, spot.at)
        elsewhere: Iterable[FlowNode] = ()
        match step:
            case op.Divert(name, tunnel=False) if target := list(self._anchor(name, spot)):
                return target
            case op.Gate(target):
                return list(self._part(target))
            case op.LeaveTunnel():
                indexes = [spot.at + 1]
            case op.AwaitChoice(start, nothing):
                offers = offers_of(routine, start.index, spot.at)
                if not any(offer.sticky and not offer.conditions for offer in offers):
                    indexes.append(nothing.index)
            case op.ReignTurn():
                indexes.append(spot.at)
            case op.RepeatMenu(again=again):
                indexes.append(again.index)
            case op.Wait(escaped=escaped) if step.escape or step.has_way_out:
                indexes.append(escaped.index)
            case op.StartTimer(on_expire=op.Divert(name)):
                elsewhere = self._anchor(name, spot)
            case op.Write(_, style) | op.Print(_, style) if style.link:
                way = style.link.target
                elsewhere = self._anchor(way[1:], spot) if way[:1] == "#" else self._part(way)
        return [*map(spot.moved_to, indexes), *elsewhere]

    def _called(self, spot: FlowNode) -> list[FlowNode]:
        program, step = self.program, spot.step
        routines: Iterable[op.Routine] = ()
        events = _CAUSED_BY.get(type(step), ())
        match step:
            case op.Divert(name, tunnel=True):
                anchor = self._find_anchor(name, spot)
                return [FlowNode(anchor.routine, anchor.index, section=anchor)] if anchor else []
            case op.LayOut(dealing) if not dealing.to_bag:
                routines = self._eventful(self.pool(dealing))
            case op.ReignTurn(reign):
                deal = op.Dealing("", reign.position, to_bag=False, deck=reign.deck)
                routines = self._eventful(self.pool(deal)) + self._eventful(self.ending_cards)
            case op.Offer(action=None):
                return []
            case op.Invoke(name, position=position):
                function = program.find_function(name, position.file.path)
                routines = [function.body] if function else []
            case op.Print(Expression(calls=calls)) | op.Set(_, Expression(calls=calls)) if calls:
                path = spot.routine.position.file.path
                found = (program.find_function(call.name, path) for call in calls)
                routines = [function.body for function in found if function]
            case op.EnterState(machine, state):
                states = program.machines[machine].states
                routines = [body for name, body in states.items() if state in (None, name)]
            case op.Trigger(event=event):
                events = (event,)
            case op.StartTimer():
                events = ("timer",)
            case op.UseVerbs(menu):
                routines = [menu]
            case op.Verb(verb):
                events = verb, "default"
            case op.Write(_, op.Style(link=op.LinkTarget(way))) if way.startswith("event:"):
                events = (way.removeprefix("event:"),)
        return [*map(FlowNode, routines), *self.handlers(*events)]

    def _eventful(self, pool: list[CardDefinition]) -> list[op.Routine]:
        """The bodies of the cards that bear on where the story goes. Most only talk and ask."""
        if id(pool) not in self._bodies:
            bodies = [card.body for card in pool if not all(map(_is_plain, card.body.code))]
            self._bodies[id(pool)] = pool, bodies
        return self._bodies[id(pool)][1]

    def _find_anchor(self, name: str, spot: FlowNode) -> op.Anchor | None:
        part = self.program.parts.get(spot.routine.position.file.path, spot.routine)
        return self.program.find_anchor(name, spot.routine, part)

    def _anchor(self, name: str, spot: FlowNode) -> Iterator[FlowNode]:
        if anchor := self._find_anchor(name, spot):
            is_section = spot.aside and anchor.routine.kind == "part"
            yield FlowNode(anchor.routine, anchor.index, spot.aside, anchor if is_section else None)

    def _part(self, target: str) -> Iterator[FlowNode]:
        part, scene = self.program.find_part(target)
        if part:
            yield FlowNode(
                part, part.anchors[scene].index if scene in part.anchors else 0, aside=False
            )


def _is_plain(step: op.Instruction) -> bool:
    match step:
        case op.Write(_, style):
            return not style.link
        case op.Print(value, style):
            return not (style.link or value.calls)
        case op.Set(_, value):
            return not value.calls
        case op.Offer(action=action):
            return not action
    return isinstance(step, _PLAIN)


def _returns(spot: FlowNode) -> bool:
    step = spot.step
    if isinstance(step, op.Anchor):
        return bool(spot.section and step.ends_section_of(spot.section))
    return spot.aside and isinstance(step, op.Leave | op.LeaveTunnel)
