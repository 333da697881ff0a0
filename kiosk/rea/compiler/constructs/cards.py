"""Compiles the definitions of decks, cards and sets, with what is printed on a card."""

from functools import lru_cache

from kiosk.rea.compiler.attributes import Attributes
from kiosk.rea.compiler.constructs.swipe import define_meter, define_objective
from kiosk.rea.compiler.emitter import Compile, DeferredChecks, Emitter
from kiosk.rea.compiler.input_filters import (
    has_broken_filter,
    note_filter_in_body,
    takes_any_value,
    widening_mistake,
    with_live_target,
)
from kiosk.rea.definitions import (
    CardDefinition,
    DeckDefinition,
    FaceDefinition,
    LayerDefinition,
    Policy,
    RoleDefinition,
)
from kiosk.rea.diagnostics import Reporter
from kiosk.rea.expressions import Expression, Template, fixed_name
from kiosk.rea.input_kinds import ACTIVATIONS, input_kind
from kiosk.rea.instructions import SHOWN_PROPERTIES, BeginCard, Routine
from kiosk.rea.patterns.pattern import compile_target
from kiosk.rea.syntax.arguments import Arguments, Attribute
from kiosk.rea.syntax.lexical import split_tags
from kiosk.rea.syntax.nodes import Command
from kiosk.rea.syntax.signatures import SIGNATURES, VALUE_FILTERS
from kiosk.text import closest

_POLICIES: tuple[Policy, ...] = ("reusable", "exhausted", "consumed")
_NOT_PROPERTIES = frozenset({"when", "require", "match", "mark", *ACTIVATIONS})
_ALWAYS_TEXT = frozenset({"name", "title", "description", "image", "blink", "alt", "credit"})


def _define(emitter: Emitter, command: Command) -> None:
    own = " ".join((command.name, *command.rest.replace(",", " ").split()[:1]))
    usual = "storylet" if command.name == "storylet" else "define card"
    arguments = emitter.arguments(command, own if own in SIGNATURES else usual)
    kind = "card" if command.name == "storylet" else arguments.take_name()
    name = arguments.take_name()
    if not (kind and name):
        emitter.report("parse/missing-attribute", command.offset, command.name, "a name")
        return
    attributes = Attributes(emitter, arguments)
    attributes.note_picture("back" if kind == "deck" else "image")
    attributes.note_icon()
    if kind == "character":
        attributes.note_picture("blink")
    match kind:
        case "deck":
            _deck(emitter, command, name, attributes)
        case "cardset":
            emitter.program.sets[name] = attributes.template("name")
            _hooks_only(emitter, command, ("set", name))
        case "role":
            most = int(attributes.number("max", 0, least=0)) or None
            emitter.program.roles.setdefault(
                name, RoleDefinition(attributes.template("name"), most)
            )
        case "meter":
            define_meter(emitter, command, name, attributes)
        case "objective":
            define_objective(emitter, command, name, attributes)
        case "card_type":
            emitter.skip(command, f"{{define {kind}}}")
        case _:
            _card(emitter, command, kind, name, attributes)


def _deck(emitter: Emitter, command: Command, name: str, attributes: Attributes) -> None:
    if name in emitter.program.decks:
        emitter.report("link/duplicate-definition", command.offset, "deck", name)
        return
    deck = emitter.program.decks[name] = DeckDefinition(name, emitter.at(command.offset))
    deck.name = attributes.template("name")
    deck.description = attributes.template("description")
    deck.back = attributes.template("back")
    deck.scope = attributes.word("scope", ("reader", "group")) or "reader"
    keeps_cards = attributes.arguments.text("reclaim") == "never"
    deck.reclaim = None if keeps_cards else attributes.number("reclaim", 30, least=0)
    deck.play = attributes.word("play", _POLICIES)
    deck.repeatable = bool(attributes.flag("repeatable"))
    deck.deal = attributes.how_many("deal", deck.deal)
    deck.pick = attributes.how_many("pick", deck.pick)
    deck.face_down = attributes.word("face", ("up", "down")) == "down"
    deck.optional = bool(attributes.flag("optional"))
    _hooks_only(emitter, command, ("deck", name))


def _hooks_only(emitter: Emitter, command: Command, subject: tuple[str, str]) -> None:
    """Compiles the handlers in the block of a set or a deck, which is itself never played."""
    if command.body:
        with emitter.inside(Routine(":".join(subject), "card", emitter.at(command.offset))) as body:
            body.hook_subject = subject
            emitter.body(command.body)


def _card(emitter: Emitter, command: Command, kind: str, name: str, attributes: Attributes) -> None:
    cards = emitter.program.cards
    if name in cards:
        emitter.report("link/duplicate-definition", command.offset, "card", name)
        return
    position = emitter.at(command.offset)
    card = CardDefinition(
        name, kind, position, Routine(f"card:{name}", "card", position), len(cards)
    )
    cards[name], emitter.card_id = card, name
    with emitter.inside(card.body) as body:
        body.card, body.hook_subject = card, ("card", name)
        _read_selection(card, attributes)
        _read_trigger(emitter, card, attributes)
        if card.trigger:
            note_filter_in_body(emitter, command, attributes.arguments)
        if command.is_body_in_head and "content" in attributes.arguments.unknown:
            attributes.arguments.unknown.remove("content")
        emitter.findings.card_arguments.append((card, attributes.arguments))
        if mark := attributes.arguments.get("mark"):
            emitter.reporter.add("meta/above-conformance-level", mark.position, "A drawn mark")
        for key, attribute in attributes.arguments.attributes.items():
            if key not in _NOT_PROPERTIES:
                card.properties[key] = _property(emitter, key, attribute)
        emitter.emit_stop(BeginCard(name), "begin")
        content_before = body.content
        emitter.body(command.body)
        card.has_body = body.content > content_before
    emitter.card_id = ""


def _read_selection(card: CardDefinition, attributes: Attributes) -> None:
    card.deck = attributes.name("deck")
    card.play = attributes.word("play", _POLICIES)
    card.repeatable = attributes.flag("repeatable")
    card.when = attributes.when()
    card.priority = attributes.number("priority", 0)
    # Sets of the author's may well give their things a `weight`, in any unit they like.
    if card.set == "card" or card.deck or attributes.arguments.get("trigger"):
        card.weight = attributes.number("weight", 1, least=0)
    card.cooldown = int(attributes.number("cooldown", 0, least=0))
    card.tags = split_tags(attributes.arguments.text("tags") or "")
    card.mandatory = bool(attributes.flag("mandatory"))
    card.alone = bool(attributes.flag("alone"))
    card.role = attributes.name("role")
    card.speaker = attributes.name("speaker")


def _read_trigger(emitter: Emitter, card: CardDefinition, attributes: Attributes) -> None:
    """Reads what wakes a card. With no trigger, or a `match`, `target` and `pattern` do not."""
    card.trigger = (attributes.name("trigger") or "").lower() or None
    has_only_match = attributes.arguments.get("match") or not card.trigger
    keys = ("match",) if has_only_match else ("pattern", "target")
    target = attributes.target() if "target" in keys else None
    card.match = compile_target(t) if (t := fixed_name(target)) else attributes.pattern(keys[0])
    card.when = with_live_target(emitter, card.when, target)
    if has_broken_filter(attributes, keys):
        card.shut()
    if card.set == "action":
        patterns = {kind: attributes.pattern(kind) for kind in ACTIVATIONS}
        card.activations = {kind: pattern for kind, pattern in patterns.items() if pattern}


def check_card_properties(reporter: Reporter, findings: DeferredChecks) -> None:
    """Reports a card's property that the story never reads and that looks misspelt."""
    paths = (variable.path for each in findings.expressions for variable in each.variables)
    read = {path[2:4] for path in paths if path[:2] == ("story", "card")}
    names_read, known = {each[-1] for each in read if each}, SIGNATURES["define card"].attributes
    for card, arguments in findings.card_arguments:
        for key in arguments.unknown:
            if key not in names_read and _is_misspelling(key, known):
                position = arguments.attributes[key].position
                reporter.add("parse/unknown-attribute", position, key, among=known)
        if card.trigger and not card.deck:
            _check_trigger(reporter, card, arguments, read)
        for kind in [kind for kind in card.activations if arguments.attributes[kind].is_cut]:
            reporter.add("parse/unreadable-trigger", arguments.attributes[kind].position)
            del card.activations[kind]


def _check_trigger(
    reporter: Reporter, card: CardDefinition, arguments: Arguments, read: set[tuple[str, ...]]
) -> None:
    """Reports what the story never reads, and may have been meant to narrow a card's trigger."""
    idle = [each for each in ACTIVATIONS if card.set != "action" or each == card.trigger]
    given = [*arguments.unknown, *filter(arguments.get, idle)]
    unread = [key for key in given if (card.id, key) not in read]
    kind = card.trigger or ""
    filters = VALUE_FILTERS if input_kind(kind).has_value else ()
    if mistake := widening_mistake(arguments, unread, filters):
        reporter.add("parse/unreadable-trigger", mistake.position)
        card.shut()
    elif takes_any_value(kind, arguments, card.when):
        for key in unread:
            if (attribute := arguments.attributes[key]).is_text:
                reporter.add("link/trigger-not-narrowed", attribute.position, key)
    used = [key for key in ("match", "target", "pattern") if arguments.get(key)]
    for key in used[1:]:
        if (card.id, key) not in read:
            position = arguments.attributes[key].position
            reporter.add("parse/overridden-attribute", position, key, used[0])


@lru_cache(maxsize=256)
def _is_misspelling(key: str, known: frozenset[str]) -> bool:
    """Whether a key is a slip for a known one with its first letter: `height` is not `weight`."""
    alike = [name for name in known if name[0] == key[0].lower()]
    return key == "repeat" or bool(closest(key.lower(), alike, cutoff=0.75))


def _property(emitter: Emitter, key: str, attribute: Attribute) -> Template | Expression:
    """Compiles a property: an unquoted literal keeps its type, and all else is live text."""
    value = attribute.expression
    is_literal = value and all(call.name in ("[]", "@") for call in value.calls)
    if value and is_literal and not attribute.quoted and key not in _ALWAYS_TEXT:
        return value
    return emitter.template(attribute.text, attribute.position, is_shown=key in SHOWN_PROPERTIES)


def _printed_on_card(emitter: Emitter, command: Command) -> None:
    card = emitter.here.card
    if not card:
        emitter.report("parse/outside-card", command.offset, command.name)
        return
    if emitter.here.conditionals:
        emitter.report("parse/conditional-card-part", command.offset, command.name)
    attributes = Attributes(emitter, emitter.arguments(command))
    if command.name == "detail":
        card.detail.append(emitter.fragment(command.body, command.offset))
        return
    point = attributes.percentage("vertical", "at"), attributes.percentage("horizontal", "x")
    if command.name == "face":
        card.faces.append(FaceDefinition(emitter.fragment(command.body, command.offset), *point))
    elif attributes.arguments.text("image"):
        attributes.note_picture("image")
        width = attributes.percentage("width", "size")
        card.layers.append(
            LayerDefinition(attributes.template("image"), *point, width, attributes.when())
        )
    else:
        emitter.report("parse/missing-attribute", command.offset, "layer", "image")


COMMANDS: dict[str, Compile] = {
    "define": _define,
    "storylet": _define,
    **dict.fromkeys(("face", "layer", "detail"), _printed_on_card),
}
