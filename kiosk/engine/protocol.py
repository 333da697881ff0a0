"""Commands and views as JSON, for `wayside play --json`. Keys are only ever added."""

import math
from collections.abc import Callable
from dataclasses import asdict, dataclass, fields, replace
from typing import Any

from kiosk.engine import commands
from kiosk.engine.saves.blocks import BLOCK
from kiosk.engine.view import CardView, GameView, GroupView, View, paragraphs
from kiosk.worlds.actions import Action, ChooseBoon, Discard, EndTurn, Play

PROTOCOL = 1

_LISTS = ("returned", "destroyed", "thawed", "recalled")


def read_action(data: object) -> Action:
    """Reads a game's action. Raises `ProtocolError`, which says what was expected."""
    match data:
        case {"play": card, **choices}:
            known = [each.name for each in fields(Play) if each.name != "card"]
            if not choices.keys() <= set(known):
                raise ProtocolError(f"`play` goes with any of: {', '.join(known)}")
            picks = {
                str(key): _choice(value, str(key))
                for key, value in choices.items()
                if value is not None
            }
            return Play(_whole_number(card, "play"), **picks)
        case {"discard": card}:
            return Discard(_whole_number(card, "discard"))
        case {"boon": index}:
            return ChooseBoon(_whole_number(index, "boon"))
        case {"end_turn": True}:
            return EndTurn()
    raise ProtocolError("`act` takes an object with one of: play, discard, end_turn, boon")


def write_action(action: Action) -> dict[str, Any]:
    match action:
        case Play(card):
            choices = {
                key: value for key, value in asdict(action).items() if value not in (None, ())
            }
            del choices["card"]
            return {"play": card} | {k: list(v) if k in _LISTS else v for k, v in choices.items()}
        case Discard(card):
            return {"discard": card}
        case ChooseBoon(index):
            return {"boon": index}
        case EndTurn():
            return {"end_turn": True}
    return {}


def write_game(game: GameView) -> dict[str, Any]:
    return asdict(game.table) | {"name": game.world.name, "moves": game.moves, "then": game.then}


def _choice(value: object, key: str) -> Any:
    if key not in _LISTS:
        return _whole_number(value, key)
    serials = _expect(value, key, "a list of serial numbers", list)
    return tuple(_whole_number(each, key) for each in serials)


def _whole_number(value: object, key: str) -> Any:
    return _expect(value, key, "a whole number", int)


class ProtocolError(ValueError):
    """Data that is not a command. The message says what was expected."""


@dataclass(frozen=True)
class Save(commands.Command):
    """Write a save. The host carries this out, since the engine writes no files."""

    path: str


def read_command(data: object) -> commands.Command:
    names = [name for name in data if name in _READERS] if isinstance(data, dict) else []
    if not isinstance(data, dict) or len(names) != 1:
        raise ProtocolError(f"a command is an object with one of: {', '.join(_READERS)}")
    command = _READERS[names[0]](data[names[0]], data)
    at = data.get("at")
    return command if at is None else replace(command, at=_expect(at, "at", "a step", int))


def write_view(view: View) -> dict[str, Any]:
    hand = view.hand
    data: dict[str, Any] = {
        "protocol": PROTOCOL,
        "step": view.step,
        "result": view.result,
        "text": paragraphs(view.blocks),
        "blocks": list(map(BLOCK.dump, view.blocks)),
        "links": [link.label for link in view.links],
        "waiting": view.waiting,
        "choices": list(view.choices),
        "hand": list(hand.cards) if hand else [],
        "pick": {"min": hand.least, "max": hand.most} if hand else None,
        "decks": {id: {"remaining": d.remaining, "size": d.size} for id, d in view.decks.items()},
        "bag": list(view.bag),
        "fenced": view.fenced,
        "card": _write_card(view.card) if view.card else None,
    }
    if view.meters or view.reign or view.achieved:
        data["meters"] = {meter.id: meter.value for meter in view.meters}
        data["previews"] = list(map(dict, view.previews))
        data["achieved"] = list(view.achieved)
    if view.game:
        data["game"] = write_game(view.game)
    if view.worlds:
        data["worlds"] = [
            {"id": each.world.id, "name": each.world.name, "games": each.games, "wins": each.wins}
            for each in view.worlds
        ]
    if view.group:
        data["group"] = _write_group(view.group)
    if view.countdown:
        data["countdown"] = view.countdown.left
    if view.vibration:
        data["vibration"] = list(view.vibration)
    if view.stopped:
        data["stopped"] = list(view.stopped)
    if view.reason:
        data["reason"] = view.reason
    return data


def _write_group(group: GroupView) -> dict[str, Any]:
    return {
        "readers": [
            {"id": r.id, "name": r.name, "role": r.role, "me": r.is_me, "awaited": r.is_awaited}
            for r in group.readers
        ],
        "waiting_for": group.waiting_for,
        "arrived": group.arrived,
        "needed": group.needed,
        "voting": group.voting,
        "apart": group.apart,
        "too_late": group.too_late,
        "decided": group.decided,
    }


def _write_card(card: CardView) -> dict[str, Any]:
    return {
        "id": card.id,
        "name": card.name,
        "description": card.description,
        "image": card.image,
        "detail": "\n\n".join(paragraphs(card.detail)) or None,
        "faces": [
            {
                "text": "\n\n".join(paragraphs(f.blocks)),
                "vertical": f.vertical,
                "horizontal": f.horizontal,
            }
            for f in card.faces
        ],
        "layers": list(map(asdict, card.layers)),
        "links": [link.label for link in card.links],
    }


def _expect(value: object, key: str, meaning: str, *types: type) -> Any:
    if type(value) not in types:
        raise ProtocolError(f"`{key}` takes {meaning}")
    return value


def _text(value: object, key: str) -> str:
    return str(_expect(value, key, "a string", str))


def _label_or_index(value: object, key: str) -> Any:
    return _expect(value, key, "a label or an index", str, int)


def _number(value: object, key: str) -> float:
    try:
        return float(_expect(value, key, "numbers", int, float))
    except OverflowError:
        raise ProtocolError(f"`{key}` is too large") from None


def _pick(cards: object, _: dict[str, Any]) -> commands.Command:
    ids = _expect(cards, "pick", "a list of ids", list)
    return commands.Pick(tuple(_expect(card, "pick", "a list of ids", str) for card in ids))


def _measure(values: object, _: dict[str, Any]) -> commands.Command:
    named = _expect(values, "measure", "numbers by their paths", dict)
    numbers = {path: _number(value, "measure") for path, value in named.items()}
    if not all(map(math.isfinite, numbers.values())):
        raise ProtocolError("`measure` takes finite numbers")
    return commands.Measure(numbers)


def _input(kind: object, data: dict[str, Any]) -> commands.Command:
    value = _expect(data.get("value"), "value", "a string", str, int, float, type(None))
    details: dict[str, str | float] = {}
    if "uid" in data:
        details["uid"] = _text(data["uid"], "uid")
    if "intensity" in data:
        details["intensity"] = _number(data["intensity"], "intensity")
    text = "" if value is None else str(value)
    return commands.Input(_text(kind, "input"), text, details=details)


def _location(point: object, data: dict[str, Any]) -> commands.Command:
    if not isinstance(point, list) or len(point) != 2:
        raise ProtocolError("`location` takes [latitude, longitude]")
    accuracy = None if data.get("accuracy") is None else _number(data["accuracy"], "accuracy")
    return commands.Locate(_number(point[0], "location"), _number(point[1], "location"), accuracy)


def _follow(link: object, data: dict[str, Any]) -> commands.Command:
    on = None if data.get("on") is None else _text(data["on"], "on")
    return commands.Follow(_label_or_index(link, "follow"), on)


def _plain(value: object, key: str, command: commands.Command) -> commands.Command:
    if value is not True:
        raise ProtocolError(f"`{key}` takes true")
    return command


def _skip(result: object, _: dict[str, Any]) -> commands.Command:
    if result not in ("won", "lost"):
        raise ProtocolError('`skip` takes "won" or "lost"')
    return commands.SkipGame(result == "won")


_READERS: dict[str, Callable[[object, dict[str, Any]], commands.Command]] = {
    "choose": lambda value, _: commands.Choose(_label_or_index(value, "choose")),
    "pick": _pick,
    "bag": lambda value, _: commands.PlayFromBag(_text(value, "bag")),
    "input": _input,
    "measure": _measure,
    "location": _location,
    "follow": _follow,
    "answer": lambda value, _: commands.Answer(
        str(_expect(value, "answer", "text", str, int, float))
    ),
    "advance": lambda value, _: commands.Advance(_number(value, "advance")),
    "code": lambda value, _: commands.TypeCode(_text(value, "code")),
    "arrive": lambda value, _: commands.Arrive(_text(value, "arrive")),
    "undo": lambda value, _: _plain(value, "undo", commands.Undo()),
    "act": lambda value, _: commands.Act(read_action(value)),
    "give_up": lambda value, _: _plain(value, "give_up", commands.GiveUp()),
    "go_on": lambda value, _: _plain(value, "go_on", commands.GoOn()),
    "alone": lambda value, _: _plain(value, "alone", commands.GoAlone()),
    "skip": _skip,
    "card": lambda value, _: commands.Look(_text(value, "card")),
    "save": lambda value, _: Save(_text(value, "save")),
}
