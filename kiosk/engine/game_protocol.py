"""A game's actions and its view as JSON."""

from dataclasses import asdict, fields
from typing import Any

from kiosk.engine.view import GameView
from kiosk.worlds.actions import Action, ChooseBoon, Discard, EndTurn, Play

_LISTS = ("returned", "destroyed", "thawed", "recalled")


def read_action(data: object) -> Action:
    """Raises `ValueError`, which says what was expected."""
    match data:
        case {"play": card, **choices}:
            known = [each.name for each in fields(Play) if each.name != "card"]
            if not choices.keys() <= set(known):
                raise ValueError(f"`play` goes with any of: {', '.join(known)}")
            picks = {
                str(key): _choice(value, str(key))
                for key, value in choices.items()
                if value is not None
            }
            return Play(_number(card, "play"), **picks)
        case {"discard": card}:
            return Discard(_number(card, "discard"))
        case {"boon": index}:
            return ChooseBoon(_number(index, "boon"))
        case {"end_turn": True}:
            return EndTurn()
    raise ValueError("`act` takes an object with one of: play, discard, end_turn, boon")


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
        return _number(value, key)
    if not isinstance(value, list):
        raise ValueError(f"`{key}` takes a list of serial numbers")
    return tuple(_number(each, key) for each in value)


def _number(value: object, key: str) -> int:
    if type(value) is not int:
        raise ValueError(f"`{key}` takes a whole number")
    return value
