"""Blocks of text as JSON, for saves and for the protocol. What has its default is left out."""

from dataclasses import asdict, fields
from typing import Any

from kiosk.engine.saves.codecs import FLAG, INTEGER, TEXT, Codec, one_of, pair, record, tuple_of
from kiosk.engine.view import Align, Block, BlockKind, LinkView, Media, Span, Voice


def _sparse(kind: type, /, **keys: Codec) -> Codec:
    """A dataclass as an object that has its first field, and those others that are set."""
    first, defaults = next(iter(keys)), {field.name: field.default for field in fields(kind)}

    def load(data: Any) -> Any:
        return kind(
            **{k: codec.load(data[k]) for k, codec in keys.items() if k in data or k == first}
        )

    def dump(value: Any) -> dict[str, Any]:
        given = ((key, getattr(value, key)) for key in keys)
        return {k: keys[k].dump(v) for k, v in given if k == first or (v and v != defaults[k])}

    return Codec(load, dump)


def _dump_media(media: Media) -> dict[str, Any]:
    optional = "subtitles", "credit"
    return {key: value for key, value in asdict(media).items() if value or key not in optional}


_SPAN = _sparse(
    Span,
    text=TEXT,
    styles=tuple_of(TEXT),
    color=TEXT,
    link=record(LinkView, label=TEXT, target=TEXT, origin=TEXT, depth=INTEGER),
    note=TEXT,
    hints=tuple_of(pair(INTEGER, TEXT)),
    card=TEXT,
    label=TEXT,
)
BLOCK = _sparse(
    Block,
    kind=one_of(BlockKind),
    spans=tuple_of(_SPAN),
    level=INTEGER,
    align=one_of(Align),
    quote=INTEGER,
    speaker=TEXT,
    source=TEXT,
    aside=FLAG,
    media=Codec(lambda data: Media(**data), _dump_media),
    voice=Codec(lambda data: Voice(**data), asdict),
    forced_left=FLAG,
)
