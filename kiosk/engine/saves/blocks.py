"""Blocks of text as JSON, for saves and for the protocol. What has its default is left out."""

from dataclasses import asdict, fields
from operator import attrgetter
from typing import Any

from kiosk.engine.saves.codecs import FLAG, INTEGER, TEXT, Codec, one_of, pair, record, tuple_of
from kiosk.engine.view import Align, Block, BlockKind, LinkView, Media, Span, Voice
from kiosk.rea.instructions import Origin


def _sparse(kind: type, /, **keys: Codec) -> Codec:
    """A dataclass as an object that has its first field, and those others that are set."""
    first, defaults = next(iter(keys)), {field.name: field.default for field in fields(kind)}
    values_of = attrgetter(*keys)

    def load(data: Any) -> Any:
        return kind(
            **{k: codec.load(data[k]) for k, codec in keys.items() if k in data or k == first}
        )

    def dump(value: Any) -> dict[str, Any]:
        given = zip(keys, values_of(value), strict=True)
        return {k: keys[k].dump(v) for k, v in given if (v and v != defaults[k]) or k == first}

    return Codec(load, dump)


def _dump_media(media: Media) -> dict[str, Any]:
    optional = "subtitles", "credit"
    return {key: value for key, value in asdict(media).items() if value or key not in optional}


_SPAN = {
    "text": TEXT,
    "styles": tuple_of(TEXT),
    "color": TEXT,
    "link": record(LinkView, label=TEXT, target=TEXT, origin=TEXT, depth=INTEGER),
    "note": TEXT,
    "hints": tuple_of(pair(INTEGER, TEXT)),
    "card": TEXT,
    "label": TEXT,
}
_BLOCK = {
    "kind": one_of(BlockKind),
    "spans": tuple_of(_sparse(Span, **_SPAN)),
    "level": INTEGER,
    "align": one_of(Align),
    "quote": INTEGER,
    "speaker": TEXT,
    "source": TEXT,
    "aside": FLAG,
    "media": Codec(lambda data: Media(**data), _dump_media),
    "voice": Codec(lambda data: Voice(**data), asdict),
    "forced_left": FLAG,
}
BLOCK = _sparse(Block, **_BLOCK)

_ORIGIN = Codec(
    lambda data: Origin(str(data[0]), int(data[1]), tuple(data[2]), str(data[3]), str(data[4])),
    lambda origin: [*origin[:2], list(origin.alternatives), *origin[3:]],
)
_SAVED_SPANS = tuple_of(_sparse(Span, **_SPAN, origin=_ORIGIN))
SAVED_BLOCK = _sparse(Block, **_BLOCK | {"spans": _SAVED_SPANS, "origin": TEXT})
"""With what a change of language needs."""
