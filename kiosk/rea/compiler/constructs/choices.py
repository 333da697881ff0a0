"""Compiles what the reader is asked: groups of choices, menus and typed answers.

A group runs through all its members, each of which offers itself and jumps over its own
branch. Then it waits, and the branch that is chosen ends by jumping to the group's end.
"""

from kiosk.rea import instructions as op
from kiosk.rea.compiler.attributes import Attributes
from kiosk.rea.compiler.constructs.control import compile_conditional
from kiosk.rea.compiler.constructs.prose import emit_prose
from kiosk.rea.compiler.emitter import Compile, Emitter
from kiosk.rea.definitions import CountedQuestion
from kiosk.rea.expressions import Constant, Expression
from kiosk.rea.program import spoken_name
from kiosk.rea.syntax import nodes
from kiosk.rea.syntax.tree import is_blank
from kiosk.rea.syntax.weave import Branch, Group, weave


def _group(
    emitter: Emitter,
    group: Group,
    select: Expression | None = None,
    *,
    shuffled: bool = False,
    optional: bool = False,
) -> list[op.Offer]:
    first = group.members[0]
    position = emitter.at(first.choice.offset if isinstance(first, Branch) else first.offset)
    if emitter.here.routine.kind == "fragment":
        emitter.reporter.add("flow/pause-in-expression", position)
    menu = emitter.local_key("menu") if select else None
    if menu:
        emitter.emit(op.BeginLoop(menu))
    start, chosen, done = emitter.place(op.JumpTarget()), op.JumpTarget(), op.JumpTarget()
    # A save whose options were reworded since comes back here, to gather them again.
    emitter.here.routine.stops.setdefault(start.index, emitter.local_key("group"))
    _check_footnote(emitter, group)
    offers = _members(emitter, group, chosen, ())
    emitter.emit_stop(
        op.AwaitChoice(start, done, position, menu, frozenset(offers), shuffled, optional), "choice"
    )
    emitter.place(chosen)
    if menu and select:
        emitter.emit(op.RepeatMenu(menu, select, start))
    emitter.place(done)
    return offers


def _check_footnote(emitter: Emitter, group: Group) -> None:
    card, (first, *others) = emitter.here.card, group.members
    if not card or others or not isinstance(first, Branch):
        return
    choice = first.choice
    stars = emitter.file.text.count("*", card.body.position.offset, choice.offset)
    is_bare = not (choice.sticky or choice.label or choice.conditions or choice.level > 1)
    if is_bare and choice.source and (choice.source.endswith(".") or stars % 2):
        emitter.report("parse/choice-like-footnote", choice.offset)


def _members(
    emitter: Emitter, group: Group, chosen: op.JumpTarget, spends: tuple[str, ...]
) -> list[op.Offer]:
    offers: list[op.Offer] = []

    def compile_arm(body: list[nodes.Node], once: str | None) -> None:
        woven = weave(body)
        left_open = woven.pop() if woven and isinstance(woven[-1], Group) else None
        emitter.woven(woven)
        if isinstance(left_open, Group):
            offers.extend(_members(emitter, left_open, chosen, (*spends, once) if once else spends))

    for member in group.members:
        if isinstance(member, Branch):
            offers.append(_branch(emitter, member, chosen, spends))
        else:
            compile_conditional(emitter, member, compile_arm)
    return offers


def _branch(
    emitter: Emitter, branch: Branch, chosen: op.JumpTarget, spends: tuple[str, ...]
) -> op.Offer:
    choice = branch.choice
    varying, fixed = _split_before(choice.before)
    words = fixed + choice.label
    is_fallback = not varying and all(map(is_blank, words))
    offer = op.Offer(
        emitter.local_key(" ".join(choice.source.split())),
        emitter.at(choice.offset),
        None if is_fallback else emitter.fragment(words, choice.offset),
        op.JumpTarget(),
        choice.sticky,
        choice.hidden,
        tuple(emitter.expression(c.source, emitter.at(c.offset)) for c in choice.conditions),
        next((node.card for node in choice.label if isinstance(node, nodes.Mention)), None),
        spends,
        emitter.here.together in ("vote", "race"),
    )
    if varying:
        offer.before = emitter.fragment(varying, choice.offset)
        offer.gap = " " * any(isinstance(n, nodes.Text) and n.text[:1].isspace() for n in words[:1])
    emitter.here.routine.options[offer.key] = offer
    after = op.JumpTarget()
    emitter.emit(offer)
    emitter.emit(op.Jump(after))
    emitter.place(offer.branch)
    # An action's handlers run before its branch does, and a save may be taken inside them.
    emitter.here.routine.stops[offer.branch.index] = offer.key
    if varying:
        emit_prose(emitter, op.WriteChosen(offer, emitter.here.style))
    emitter.body(fixed + branch.body, in_branch=True)
    emitter.place(offer.end)
    emitter.emit(op.Jump(chosen))
    emitter.place(after)
    return offer


def _split_before(before: list[nodes.Node]) -> tuple[list[nodes.Node], list[nodes.Node]]:
    """The words that must be worked out only once, if any can vary, and then the rest."""
    if all(isinstance(node, nodes.Text | nodes.Mark) for node in before):
        return [], before
    last = before[-1]
    return before, [nodes.Text(" ")] * (isinstance(last, nodes.Text) and last.text[-1:].isspace())


def _menu(emitter: Emitter, command: nodes.Command) -> None:
    attributes = Attributes(emitter, emitter.arguments(command))
    select = attributes.value("select") or Expression(Constant(1), emitter.at(command.offset))
    woven = weave(command.body or [])
    for index, node in enumerate(woven):
        if isinstance(node, Group):
            code = emitter.here.routine.code
            start = len(code)
            emitter.woven(woven[:index])
            opening = code[start:]
            shuffled, optional = (bool(attributes.flag(name)) for name in ("shuffle", "optional"))
            offers = _group(emitter, node, select, shuffled=shuffled, optional=optional)
            if attributes.flag("counted"):
                _count(emitter, opening, offers, takes_several=select.term != Constant(1))
            emitter.woven(woven[index + 1 :])
            return
    emitter.report("parse/empty-menu", command.offset)


def _count(
    emitter: Emitter, opening: list[op.Instruction], offers: list[op.Offer], *, takes_several: bool
) -> None:
    """Lists a menu among the questions whose answers the journal counts."""
    questions, card, answers = emitter.program.questions, emitter.here.card, list[str]()
    for offer in offers:
        if offer.label:
            offer.answer = len(questions), len(answers)
            answers.append(
                _written([*(offer.before.code if offer.before else ()), *offer.label.code])
            )
    text = _written(opening)
    questions.append(
        CountedQuestion(card.id if card else None, text, tuple(answers), takes_several)
    )


def _written(code: list[op.Instruction]) -> str:
    """The fixed words in some code, with an ellipsis for each value."""

    def words(step: op.Instruction) -> str:
        match step:
            case op.Write(text):
                return text
            case op.Mention(card):
                return spoken_name(card)
            case op.Print(Expression(term=Constant(value=str(text)))):
                return text
        return "…" if isinstance(step, op.Print) else " "

    return " ".join("".join(map(words, code)).split())


def _input(emitter: Emitter, command: nodes.Command) -> None:
    attributes = Attributes(emitter, emitter.arguments(command))
    ask = op.Ask(
        attributes.word("type", ("text", "number", "action")) or "text",
        emitter.at(command.offset),
        attributes.template("placeholder"),
        least=attributes.live_number("min"),
        most=attributes.live_number("max"),
    )
    if ask.type != "action":
        if not (name := attributes.arguments.get("name")):
            emitter.report("parse/missing-attribute", command.offset, "input", "name")
            return
        ask.target = emitter.writable(name.text, name.position)
        if not ask.target:
            return
    emitter.emit_stop(ask, "input")


def _undo(emitter: Emitter, command: nodes.Command) -> None:
    enabled = Attributes(emitter, emitter.arguments(command)).flag("enabled")
    emitter.emit(op.SetSwitch("undo", enabled is not False, lock=emitter.here.lock))


NODES: dict[type, Compile] = {Group: _group}
COMMANDS: dict[str, Compile] = {"menu": _menu, "input": _input, "undo": _undo}
