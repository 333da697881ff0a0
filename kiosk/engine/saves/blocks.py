"""Blocks of text as JSON, for saves and for the protocol. What has its default is left out."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from kiosk.engine.saves.checks import one_of, text_or_none
from kiosk.engine.view import Align, Block, BlockKind, LinkView, Media, Span, Voice


def dump_block(block: Block) -> dict[str, Any]:
    return {"kind": block.kind} | _given(
        spans=list(map(_dump_span, block.spans)),
        level=block.level,
        align=block.align != "left" and block.align,
        quote=block.quote,
        speaker=block.speaker,
        source=block.source,
        aside=block.aside,
        media=block.media and asdict(block.media),
        voice=block.voice and asdict(block.voice),
        forced_left=block.forced_left,
    )


def load_block(data: Mapping[str, Any]) -> Block:
    return Block(
        one_of(BlockKind, data["kind"]),
        tuple(map(_load_span, data.get("spans", ()))),
        int(data.get("level", 0)),
        one_of(Align, data.get("align", "left")),
        int(data.get("quote", 0)),
        text_or_none(data.get("speaker")),
        text_or_none(data.get("source")),
        bool(data.get("aside")),
        Media(**data["media"]) if "media" in data else None,
        Voice(**data["voice"]) if "voice" in data else None,
        bool(data.get("forced_left")),
    )


def _dump_span(span: Span) -> dict[str, Any]:
    return {"text": span.text} | _given(
        styles=list(span.styles),
        color=span.color,
        link=span.link and asdict(span.link),
        note=span.note,
        hints=list(map(list, span.hints)),
        card=span.card,
        label=span.label,
    )


def _load_span(data: Mapping[str, Any]) -> Span:
    link = data.get("link")
    return Span(
        str(data["text"]),
        tuple(map(str, data.get("styles", ()))),
        text_or_none(data.get("color")),
        LinkView(str(link["label"]), str(link["target"]), str(link["origin"]), int(link["depth"]))
        if link
        else None,
        text_or_none(data.get("note")),
        tuple((int(level), str(text)) for level, text in data.get("hints", ())),
        text_or_none(data.get("card")),
        text_or_none(data.get("label")),
    )


def _given(**values: object) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value}
