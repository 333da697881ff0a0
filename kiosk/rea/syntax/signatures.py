"""The attributes that each command has. The compiler checks every command against this table.

A command that is not here holds an expression, as `{if}` and `{set}` do. `name`, `once`, `repeat`
and `content` are common to all commands: see `common_attributes`.
"""

from dataclasses import dataclass

from kiosk.rea.input_kinds import ACTIVATIONS, BLOCKS

VALUE_FILTERS = ("match", "pattern", "target")
"""The attributes that say which values a trigger takes."""


@dataclass(frozen=True)
class Signature:
    subjects: int
    """How many values with no name may come first."""
    attributes: frozenset[str]
    unsupported: frozenset[str]
    """Those of its attributes that the language has, and that change nothing here."""
    instead: tuple[str, ...]
    """The attributes that take the place of its last subject."""
    takes_properties: bool
    """Whether an author may add attributes of their own."""


def _signature(
    subjects: int,
    attributes: str = "",
    unsupported: str = "",
    *,
    instead: str = "",
    takes_properties: bool = False,
) -> Signature:
    names, unused = f"{attributes} {unsupported} {instead}".split(), unsupported.split()
    return Signature(
        subjects, frozenset(names), frozenset(unused), tuple(instead.split()), takes_properties
    )


_WHEN = "when require"
_ESCAPE = "escape escape_to"
_FILTERS = " ".join(VALUE_FILTERS)
_MEDIA = "name autoplay loop muted volume fallback poster credit subtitles"
_POINT = "vertical horizontal at x"
_CARD = f"""
    name title description image icon blink deck play repeatable priority weight cooldown tags
    mandatory alone role speaker trigger mark alt credit room
    {_WHEN} {_FILTERS} {" ".join(ACTIVATIONS)}
"""

_BY_NAMES = {
    # Definitions. Their subjects are a kind and a name.
    "define card": _signature(2, _CARD, takes_properties=True),
    "storylet": _signature(1, _CARD, takes_properties=True),
    "define cardset": _signature(2, "name description acquire lose use", takes_properties=True),
    "define deck": _signature(
        2, "name description back scope reclaim play repeatable deal pick face optional"
    ),
    "define role": _signature(2, "name description max"),
    "define meter": _signature(2, "name icon start min max low high"),
    "define objective": _signature(2, f"name description {_WHEN}"),
    "face": _signature(0, _POINT),
    "layer": _signature(0, f"image width size {_POINT} {_WHEN}"),
    # Handlers. Their subjects are an event and its value.
    "on": _signature(2, f"{_WHEN} {_FILTERS} intensity"),
    "on card": _signature(2, f"{_WHEN} card item deck set"),
    "on zone": _signature(2, f"{_WHEN} zone"),
    "on story": _signature(1, _WHEN),
    "on idle": _signature(1, f"{_WHEN} timeout"),
    "on time_match": _signature(2, _WHEN),
    "on tilt": _signature(2, f"{_WHEN} direction threshold"),
    # Cards and things
    "draw, play": _signature(1, "count deal pick face optional tags", instead="deck card"),
    "deck": _signature(0, "from max shuffle"),
    "return card": _signature(0, "card deck"),
    "give, take": _signature(2, "count", instead="item card"),
    "earn, spend": _signature(6, "gold silver bronze"),
    "coins": _signature(0, "gold silver bronze silver_per_gold bronze_per_silver"),
    "reign": _signature(1, "unit", instead="deck"),
    "world": _signature(1, instead="id"),
    # The real world
    "wait": _signature(0, f"{_WHEN} {_ESCAPE} readers"),
    "waypoint": _signature(
        2, f"hint {_WHEN} {_ESCAPE}", "icon hidden proximity", instead="area at"
    ),
    "zone": _signature(2, "", "icon", instead="area at"),
    "route": _signature(1, "name description waypoints waypoint complete sequential"),
    ", ".join(BLOCKS): _signature(0, f"name read type language hint {_FILTERS} {_ESCAPE}"),
    "timer": _signature(0, "duration on_expire"),
    "require": _signature(9, "optional hint"),
    "vibrate": _signature(1, instead="pattern duration"),
    "map": _signature(1, "name image src alt bounds"),
    "pin": _signature(1, "at label visible when", "icon"),
    # Words, pictures and sound
    "format": _signature(0, "color"),
    "image, audio, video": _signature(1, f"alt caption {_MEDIA}", "width height", instead="src"),
    "embedded media": _signature(0, _MEDIA, "width height"),
    "caption": _signature(999, "content text"),
    "voice": _signature(0, "speaker speed pitch volume", "emotion description tone pause"),
    "stop, checkpoint": _signature(1, instead="name"),
    "button": _signature(0, "label title target action"),
    "label, target, state, thread": _signature(1),
    "underline, strike, mono, detail, empty, verbs, once, parallel, broadcast": _signature(0),
    # Choices and state
    "menu": _signature(0, "select shuffle counted optional"),
    "input": _signature(0, "name type placeholder min max"),
    "undo, save": _signature(0, "enabled"),
    "restore": _signature(1, _WHEN, instead="name"),
    "state_machine": _signature(1, "initial persist", "shared"),
    "lock": _signature(0, "condition key type"),
    # Several readers
    "vote, race": _signature(0, "timeout"),
    "exclusive": _signature(0, "action"),
    "whisper": _signature(0, "to"),
    "presence": _signature(0, "show"),
    "react": _signature(0, "options"),
    "synchronize": _signature(0, "in out auto interval"),
}

SIGNATURES = {name: each for names, each in _BY_NAMES.items() for name in names.split(", ")}
