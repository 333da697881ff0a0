"""Compiles the commands that move cards, items and coins, and the fence."""

import re

from kiosk.rea import instructions as op
from kiosk.rea.compiler.attributes import Attributes, named
from kiosk.rea.compiler.constructs.control import return_value
from kiosk.rea.compiler.emitter import Compile, Emitter
from kiosk.rea.definitions import COINS
from kiosk.rea.expressions import Constant, Expression, fixed_name
from kiosk.rea.syntax.arguments import Arguments
from kiosk.rea.syntax.nodes import Command, Node

_RATIOS = ("silver_per_gold", "bronze_per_silver")
_PUTS_BACK = re.compile(r"\s*(card|deck)(\s*)=")


def _draw_or_play(emitter: Emitter, command: Command) -> None:
    arguments = emitter.arguments(command)
    card = arguments.get("card") or (None if arguments.get("deck") else arguments.take_subject())
    if not (card or arguments.get("deck")):
        emitter.report("parse/missing-attribute", command.offset, command.name, "deck or card")
        return
    attributes = Attributes(emitter, arguments)
    dealing = op.Dealing(
        emitter.local_key("hand"),
        emitter.at(command.offset),
        to_bag=command.name == "draw",
        deck=named(arguments.get("deck")),
        card=named(card),
        count=_quantity(attributes, "count"),
        deal=_quantity(attributes, "deal"),
        pick=_quantity(attributes, "pick"),
        face=attributes.value("face"),
        optional=attributes.value("optional"),
        tags=attributes.value("tags"),
    )
    if dealing.face and isinstance(dealing.face.term, Constant):
        dealing.face = dealing.face if attributes.word("face", ("up", "down")) else None
    _deal(emitter, dealing, command.body or [])


def _older_deck(emitter: Emitter, command: Command) -> None:
    """Compiles `{deck from=TAG}`, which deals from the cards of no deck."""
    attributes = Attributes(emitter, emitter.arguments(command))
    dealing = op.Dealing(emitter.local_key("hand"), emitter.at(command.offset), to_bag=False)
    dealing.tags, dealing.deal = attributes.value("from"), _quantity(attributes, "max")
    _deal(emitter, dealing, command.body or [])


def _deal(emitter: Emitter, dealing: op.Dealing, body: list[Node]) -> None:
    fallbacks = [node for node in body if isinstance(node, Command) and node.name == "empty"]
    empty, done = op.JumpTarget(), op.JumpTarget()
    emitter.emit(op.Deal(dealing, empty, has_fallback=bool(fallbacks)))
    emitter.body([node for node in body if not any(node is other for other in fallbacks)])
    lay_out = emitter.place(op.JumpTarget())
    emitter.emit_stop(op.LayOut(dealing), "deal")
    emitter.emit(op.DealAgain(dealing, lay_out))
    emitter.emit(op.Jump(done))
    emitter.place(empty)
    for fallback in fallbacks:
        emitter.arguments(fallback)
        emitter.body(fallback.body)
    emitter.place(done)


def _quantity(attributes: Attributes, key: str) -> Expression | None:
    value = attributes.value(key)
    return value if fixed_name(value) == "all" else attributes.live_number(key, least=0)


def _return(emitter: Emitter, command: Command) -> None:
    match = _PUTS_BACK.match(command.rest)
    compares_parameter = match and match[2] and match[1] in emitter.here.scope.parameters
    if match and not compares_parameter:
        arguments = emitter.arguments(command, "return card")
        emitter.emit_stop(
            op.PutBack(named(arguments.get("card")), named(arguments.get("deck"))), "return"
        )
    else:
        return_value(emitter, command)


def _transfer(emitter: Emitter, command: Command) -> None:
    arguments = emitter.arguments(command)
    item = named(arguments.get("item", "card") or arguments.take_subject())
    attributes = Attributes(emitter, arguments)
    if not item:
        emitter.report("parse/missing-attribute", command.offset, command.name, "an item")
    elif arguments.subjects:
        attributes.reject("a count", arguments.subjects[0], "written count=N")
    else:
        transfer = op.Transfer(command.name == "give", item, _quantity(attributes, "count"))
        emitter.emit_stop(transfer, "item")


def _pay(emitter: Emitter, command: Command) -> None:
    arguments = _with_pairs(emitter.arguments(command))
    attributes = Attributes(emitter, arguments)
    amounts = {coin: amount for coin in COINS if (amount := _quantity(attributes, coin))}
    if amounts:
        emitter.emit(op.Pay(command.name == "earn", amounts, emitter.at(command.offset)))
    else:
        emitter.report("parse/missing-attribute", command.offset, command.name, " or ".join(COINS))


def _with_pairs(arguments: Arguments) -> Arguments:
    """Reads `gold 5` as `gold=5`."""
    for coin, amount in zip(arguments.subjects[::2], arguments.subjects[1::2], strict=False):
        arguments.attributes.setdefault(coin.text, amount)
    return arguments


def _coins(emitter: Emitter, command: Command) -> None:
    attributes = Attributes(emitter, emitter.arguments(command))
    names = {coin: name for coin in COINS if (name := attributes.value(coin))}
    ratios = {key: ratio for key in _RATIOS if (ratio := _quantity(attributes, key))}
    emitter.emit(op.SetCoinage(names | ratios))


def _triggers(emitter: Emitter, command: Command) -> None:
    word = command.rest.strip(' \t"“”\xa0').lower()
    if word in ("on", "off"):
        emitter.emit(op.SetSwitch("triggers", word == "on", emitter.at(command.offset)))
    else:
        emitter.report("parse/invalid-attribute", command.offset, "triggers", "on or off", word)


COMMANDS: dict[str, Compile] = {
    "draw": _draw_or_play,
    "play": _draw_or_play,
    "deck": _older_deck,
    "empty": lambda emitter, command: emitter.report("parse/outside-deal", command.offset),
    "return": _return,
    "give": _transfer,
    "take": _transfer,
    "earn": _pay,
    "spend": _pay,
    "coins": _coins,
    "triggers": _triggers,
}
