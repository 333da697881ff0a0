"""Compiles what is printed."""

import re
from dataclasses import replace
from typing import Literal

from kiosk.rea import instructions as op
from kiosk.rea.compiler.emitter import Compile, Emitter
from kiosk.rea.syntax import nodes
from kiosk.rea.syntax.emphasis import STYLES
from kiosk.rea.syntax.lexical import heading_anchors

_ALIGNMENTS: dict[str, Literal["left", "center", "right"]] = {
    "<": "left",
    "=": "center",
    ">": "right",
}
_DEEPEST_HINT = 9


def emit_prose(emitter: Emitter, instruction: op.Instruction) -> None:
    emitter.emit(instruction)
    emitter.here.has_prose = True


def _text(emitter: Emitter, node: nodes.Text) -> None:
    style = _marked(emitter.here.style, "mono") if node.mono else emitter.here.style
    last = emitter.mergeable()
    if isinstance(last, op.Write) and last.style == style and last.text.strip():
        last.text += node.text
    elif node.text.strip():
        emit_prose(emitter, op.Write(node.text, style))
    elif node.text:
        emitter.emit(op.Write(node.text, style), is_content=False)


def _mark(emitter: Emitter, node: nodes.Mark) -> None:
    style = emitter.here.style
    if node.opens is None:
        _text(emitter, nodes.Text(node.text))
    elif node.opens:
        emitter.here.style = _marked(style, *STYLES[node.text])
    else:
        marks = tuple(mark for mark in style.marks if mark not in STYLES[node.text])
        emitter.here.style = replace(style, marks=marks)


def _marked(style: op.Style, *marks: str) -> op.Style:
    return replace(style, marks=tuple(sorted({*style.marks, *marks})))


def styled(emitter: Emitter, style: op.Style, body: list[nodes.Node] | None) -> None:
    outer, emitter.here.style = emitter.here.style, style
    emitter.body(body)
    emitter.here.style = outer


def _line_start(emitter: Emitter, node: nodes.LineStart) -> None:
    line = op.BeginLine(_ALIGNMENTS.get(node.align), node.indent, node.quote, node.speaker)
    emitter.emit(line)


def _heading(emitter: Emitter, node: nodes.Heading) -> None:
    _define_anchor(emitter, heading_anchors(node.words), node.offset, node.level)
    content = emitter.here.content
    emitter.line_break(paragraph=True)
    if node.level == 1:
        emitter.emit_stop(op.Chapter(), "chapter")
    emitter.emit(op.BeginLine(heading=node.level))
    emitter.body(node.title)
    emitter.line_break(paragraph=True)
    if node.level == 1:
        emitter.emit_stop(op.Chapter(node.words or " "), "chapter")
    emitter.here.content = content


def _define_anchor(emitter: Emitter, names: tuple[str, ...], offset: int, heading: int) -> None:
    here = emitter.here
    known = here.routine.anchors
    fresh = tuple(name for name in names if name not in known)
    if not fresh and not heading and known[names[0]].content_before != here.content:
        emitter.report("parse/duplicate-anchor", offset, names[0])
    code = here.routine.code
    anchor = op.Anchor(fresh, here.routine, len(code), emitter.at(offset), heading, here.content)
    anchor.own_depth = heading
    for earlier in reversed(known.values()):
        if earlier.content_before != here.content or earlier.own_depth:
            break
        earlier.own_depth = heading
    known.update(dict.fromkeys(fresh, anchor))
    here.section = fresh[0] if fresh else here.section
    # A timer leaves its frame here while the handlers for its expiry run.
    here.routine.stops.setdefault(anchor.index, emitter.local_key("top"))
    emitter.emit(anchor, is_content=False)


def _link(emitter: Emitter, node: nodes.Link) -> None:
    style = emitter.here.style
    if node.target.startswith("^"):
        style = replace(style, note=node.target[1:].strip())
    elif node.target.startswith("*"):
        levels = re.findall(r"(\*+)([^*]+)", node.target)
        hints = sorted((min(len(stars), _DEEPEST_HINT), text.strip()) for stars, text in levels)
        style = replace(style, hints=tuple(hints))
    else:
        style = replace(style, link=op.LinkTarget(node.target, emitter.at(node.offset)))
    styled(emitter, style, node.label)


def _mention(emitter: Emitter, node: nodes.Mention) -> None:
    style = replace(emitter.here.style, card=node.card)
    emit_prose(emitter, op.Mention(node.card, style, emitter.at(node.offset)))


def _variation(emitter: Emitter, node: nodes.Variation) -> None:
    labels = tuple(op.JumpTarget() for _ in node.alternatives)
    done = op.JumpTarget()
    emitter.emit(op.Vary(emitter.key("vary"), node.mode, labels, done))
    for label, alternative in zip(labels, node.alternatives, strict=True):
        emitter.place(label)
        emitter.body(alternative)
        emitter.emit(op.Jump(done))
    emitter.place(done)


def _formatting(emitter: Emitter, command: nodes.Command) -> None:
    arguments = emitter.arguments(command)
    style = emitter.here.style
    if command.name == "format":
        style = replace(style, color=arguments.text("color") or style.color)
    else:
        style = _marked(style, command.name)
    styled(emitter, style, command.body)


NODES: dict[type, Compile] = {
    nodes.Text: _text,
    nodes.Mark: _mark,
    nodes.LineEnd: lambda emitter, _: emitter.line_break(),
    nodes.BlankLine: lambda emitter, _: emitter.line_break(paragraph=True),
    nodes.LineStart: _line_start,
    nodes.Heading: _heading,
    nodes.Anchor: lambda emitter, node: _define_anchor(emitter, (node.name,), node.offset, 0),
    nodes.Rule: lambda emitter, node: emit_prose(emitter, op.Show("rule", level=node.level)),
    nodes.CodeBlock: lambda emitter, node: emit_prose(emitter, op.Show("code", (node.text,))),
    nodes.Link: _link,
    nodes.Mention: _mention,
    nodes.Variation: _variation,
}

COMMANDS: dict[str, Compile] = dict.fromkeys(("underline", "strike", "mono", "format"), _formatting)
