"""Compiles pictures, sounds, films, captions and spoken words."""

from dataclasses import replace

from kiosk.rea import instructions as op
from kiosk.rea.compiler.attributes import Attributes
from kiosk.rea.compiler.constructs.prose import emit_prose, styled
from kiosk.rea.compiler.emitter import Compile, Emitter
from kiosk.rea.expressions import Template
from kiosk.rea.instructions import Media, Voice
from kiosk.rea.program import MediaKind
from kiosk.rea.syntax import nodes
from kiosk.rea.syntax.arguments import parse_arguments

_KINDS: dict[str, MediaKind] = {
    **dict.fromkeys(("!", "image"), "image"),
    **dict.fromkeys(("?", "audio"), "audio"),
    **dict.fromkeys((">", "video"), "video"),
}


def _embed(emitter: Emitter, node: nodes.Media) -> None:
    position = emitter.at(node.offset)
    arguments = parse_arguments(node.options, emitter.at(node.options_offset), emitter.here.scope)
    attributes = Attributes(emitter, emitter.checked(arguments, "embedded media"))
    caption = emitter.template(node.caption, position)
    _show(emitter, _KINDS[node.sign], node.source, caption, attributes, node.offset)


def _command(emitter: Emitter, command: nodes.Command) -> None:
    arguments = emitter.arguments(command)
    source = arguments.get("src") or arguments.take_subject()
    attributes = Attributes(emitter, arguments)
    caption = attributes.template("alt") or attributes.template("caption")
    kind, path = _KINDS[command.name], source.text if source else ""
    _show(emitter, kind, path, caption, attributes, command.offset, autoplay=kind == "audio")


def _show(
    emitter: Emitter,
    kind: MediaKind,
    source: str,
    caption: Template,
    attributes: Attributes,
    offset: int,
    *,
    autoplay: bool = False,
) -> None:
    if not source:
        emitter.report("parse/malformed-media", offset)
        return
    source = emitter.translated(source, emitter.at(offset), "file")
    starts = attributes.flag("autoplay")
    media = Media(
        autoplay if starts is None else starts,
        bool(attributes.flag("loop")),
        0 if attributes.flag("muted") else min(1, attributes.number("volume", 1, least=0)),
        attributes.name("name"),
        attributes.file("fallback"),
        attributes.file("poster"),
        attributes.file("subtitles"),
    )
    emitter.note_asset(kind, source, emitter.at(offset))
    emitter.note_asset(kind, media.fallback, emitter.at(offset))
    emitter.note_asset("image", media.poster, emitter.at(offset))
    emitter.note_asset("subtitles", media.subtitles, emitter.at(offset))
    credit = attributes.template("credit")
    with emitter.passage():
        emit_prose(emitter, op.Show(kind, caption, source=source, media=media, credit=credit))


def _caption(emitter: Emitter, command: nodes.Command) -> None:
    arguments = emitter.arguments(command)
    if words := arguments.get("content", "text") or arguments.take_subject():
        text = words.text if words.quoted else command.rest.strip()
        with emitter.passage():
            emit_prose(emitter, op.Caption(emitter.template(text, words.position)))
    emitter.body(command.body)


def _voice(emitter: Emitter, command: nodes.Command) -> None:
    """Compiles `{voice}`. With no block it holds for the words after it, until a bare one."""
    attributes = Attributes(emitter, emitter.arguments(command))
    levels = (
        int(min(9, attributes.number(key, 5, least=1))) for key in ("speed", "pitch", "volume")
    )
    voice = Voice(attributes.name("speaker") or "narrator", *levels)
    if command.body is not None:
        styled(emitter, replace(emitter.here.style, voice=voice), command.body)
    else:
        emitter.here.style = replace(
            emitter.here.style, voice=voice if command.rest.strip() else None
        )


def _stop(emitter: Emitter, command: nodes.Command) -> None:
    arguments = emitter.arguments(command)
    emitter.emit(op.StopSound(arguments.text("name") or arguments.take_name() or ""))


NODES: dict[type, Compile] = {nodes.Media: _embed}
COMMANDS: dict[str, Compile] = {
    **dict.fromkeys(("image", "audio", "video"), _command),
    "caption": _caption,
    "voice": _voice,
    "stop": _stop,
}
