"""The quick checks, run by every compile, for what is legal but will not work as hoped."""

from collections.abc import Iterable, Iterator

from kiosk.rea import instructions as op
from kiosk.rea.builtins import MUTATORS, RANDOM
from kiosk.rea.control_flow import CLOSES_FENCE, OPENS_FENCE, following, offers_of
from kiosk.rea.definitions import CardDefinition, DeckDefinition
from kiosk.rea.diagnostics import Reporter
from kiosk.rea.expressions import Constant, Expression, fixed_name
from kiosk.rea.program import Program

Place = tuple[op.Routine, int]
Dealer = op.Dealing | op.BeginReign


def lint_on_compile(program: Program, reporter: Reporter, whens: Iterable[Expression]) -> None:
    for condition in whens:
        if _has_side_effects(program, condition):
            reporter.add("link/when-has-side-effect", condition.position)
    code = [
        (routine, index, step)
        for routine in program.routines.values()
        for index, step in enumerate(routine.code)
        if isinstance(step, (op.Deal, op.BeginReign, op.SetSwitch, op.Gate))
    ]
    dealings = [step.dealing for *_, step in code if isinstance(step, op.Deal)]
    ruled = {fixed_name(step.deck) for *_, step in code if isinstance(step, op.BeginReign)}
    for deck in program.decks.values():
        if deck.play == "reusable" and deck.cards and not any(c.repeatable for c in deck.cards):
            reporter.add("style/reusable-not-repeatable", deck.position, deck.id)
        if deck.id not in ruled and _priorities_are_idle(deck, dealings):
            reporter.add("style/priority-without-effect", deck.position, deck.id)
    _check_returns_to_dealer(program, reporter)
    fences = [(r, i + 1) for r, i, step in code if step == CLOSES_FENCE]
    _check_hidden_behind_fence(program, reporter, fences)
    for routine in dict.fromkeys(r for r, _, step in code if isinstance(step, op.Gate)):
        _check_content_after_gate(routine, reporter)


def _has_side_effects(program: Program, expression: Expression) -> bool:
    """Whether it moves the random stream or writes, itself or through the functions it calls."""
    pending, seen = [expression], set[str]()
    while pending:
        for call in (caller := pending.pop()).calls:
            if call.name in RANDOM | MUTATORS:
                return True
            function = program.find_function(call.name, caller.position.file.path)
            if function and function.body.name not in seen:
                seen.add(function.body.name)
                if function.acts:
                    return True
                pending += _expressions_in(function.body)
    return False


def _expressions_in(routine: op.Routine) -> Iterator[Expression]:
    for instruction in routine.code:
        match instruction:
            case (
                op.Leave(Expression() as value)
                | op.JumpUnless(value)
                | op.Switch(value)
                | op.BeginLoop(_, Expression() as value)
                | op.NextTurn(condition=Expression() as value)
            ):
                yield value


def _priorities_are_idle(deck: DeckDefinition, dealings: list[op.Dealing]) -> bool:
    """Whether a deck's priorities change nothing, as it is always dealt whole and face down."""
    own = [dealing for dealing in dealings if fixed_name(dealing.deck) == deck.id]
    ranks = {card.priority for card in deck.cards if not card.alone}
    return len(ranks) > 1 and bool(own) and all(_deals_all_face_down(deck, d) for d in own)


def _deals_all_face_down(deck: DeckDefinition, dealing: op.Dealing) -> bool:
    face_down = fixed_name(dealing.face) == "down" if dealing.face else deck.face_down
    size = dealing.deal.term if dealing.deal else Constant(deck.deal)
    return face_down and (
        size == Constant("all")
        or (
            isinstance(size, Constant)
            and isinstance(size.value, int)
            and size.value >= len(deck.cards)
        )
    )


def _check_returns_to_dealer(program: Program, reporter: Reporter) -> None:
    dealers_in: dict[op.Anchor, list[Dealer]] = {}
    for card in program.cards.values():
        for step in card.body.code:
            if isinstance(step, op.Divert) and (
                anchor := program.find_anchor(step.anchor, card.body)
            ):
                if anchor not in dealers_in:
                    dealers_in[anchor] = list(_dealers_in_section(anchor))
                dealer = next((each for each in dealers_in[anchor] if _deals(each, card)), None)
                if dealer and anchor.routine is not card.body:
                    code = (
                        "link/card-diverts-to-its-reign"
                        if isinstance(dealer, op.BeginReign)
                        else "link/card-diverts-to-its-deal"
                    )
                    reporter.add(code, step.position, card.id, step.anchor)


def _dealers_in_section(start: op.Anchor) -> Iterator[Dealer]:
    for step in _section(start):
        if isinstance(step, op.BeginReign):
            yield step
        elif isinstance(step, op.Deal) and not step.dealing.to_bag:
            yield step.dealing


def _section(start: op.Anchor) -> Iterator[op.Instruction]:
    for index in range(start.index, len(start.routine.code)):
        step = start.routine.code[index]
        if isinstance(step, op.Anchor) and step.ends_section_of(start):
            return
        yield step


def _deals(dealer: Dealer, card: CardDefinition) -> bool:
    is_forced = isinstance(dealer, op.Dealing) and fixed_name(dealer.card) == card.id
    return is_forced or bool(card.deck and fixed_name(dealer.deck) == card.deck)


def _check_hidden_behind_fence(program: Program, reporter: Reporter, fences: list[Place]) -> None:
    pending, seen = fences, set[Place]()
    while pending:
        routine, index = place = pending.pop()
        if place in seen:
            continue
        seen.add(place)
        step = routine.code[index]
        if isinstance(step, op.AwaitChoice):
            offers = [offer for offer in offers_of(routine, step.start.index, index) if offer.label]
            if offers and all(offer.hidden for offer in offers):
                reporter.add("link/hidden-choices-behind-fence", step.position)
        if step != OPENS_FENCE:
            pending += _successors(program, routine, index)


def _successors(program: Program, routine: op.Routine, index: int) -> list[Place]:
    onward = [(routine, index + 1)]
    match routine.code[index]:
        case op.Gate(target):
            part, scene = program.find_part(target)
            return (
                [(part, part.anchors[scene].index if scene in part.anchors else 0)] if part else []
            )
        case op.Divert(name, _, tunnel) if anchor := program.find_anchor(name, routine):
            returns_fenced = tunnel and OPENS_FENCE not in _section(anchor)
            return [(anchor.routine, anchor.index), *onward * returns_fenced]
        case op.LayOut(dealing) if not dealing.to_bag:
            bodies = [card.body for card in program.cards.values() if _deals(dealing, card)]
            returns_fenced = not any(OPENS_FENCE in body.code for body in bodies)
            return [*((body, 0) for body in bodies), *onward * returns_fenced]
    return [(routine, each) for each in following(routine, index)]


def _check_content_after_gate(routine: op.Routine, reporter: Reporter) -> None:
    gate = None
    for step in routine.code:
        if gate and isinstance(step, op.Write) and step.text.strip():
            reporter.add("parse/content-after-gate", gate.position)
        if not isinstance(step, (op.Break, op.Write)):
            gate = step if isinstance(step, op.Gate) else None
