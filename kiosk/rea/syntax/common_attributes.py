"""Takes out of a command the attributes that any command may have."""

import re
from collections.abc import Callable, Iterator

from kiosk.rea.syntax import nodes
from kiosk.rea.syntax.lexical import LETTER, STRING, identifier
from kiosk.rea.syntax.signatures import SIGNATURES

_HINT = re.compile("once|repeat|name|content")
_FLAG = r"""["“]?(true|false)["”]?"""
_TOKEN = re.compile(
    rf"""
    (?<=[\s,])
    (?: once (?:\s*=\s*{_FLAG})? | repeat\s*=\s*{_FLAG}
      | name\s*=\s*["“]?(?P<name>{LETTER}+)["”]?
      | content\s*=\s*(?P<content>{STRING}|[^\s,]+) )
    (?=\s*(?:,|\Z|{LETTER}+\s*=|when\s))
    | {STRING} | (?P<opens>[(\[]) | (?P<closes>[)\]]) | (?P<when>\swhen(?=\s))
    """,
    re.VERBOSE,
)
_DEFINITIONS = ("define", "storylet")
"""They are never run, and what they call `name` and `repeat` is their own."""


def take_common_attributes(
    command: nodes.Command, parse: Callable[[int, int], list[nodes.Node]]
) -> None:
    """Takes them out by blanking, so offsets hold. `parse` reads the file between two offsets."""
    signature = SIGNATURES.get(command.name)
    own = signature.attributes if signature else ()
    for found in list(_top_level(command)) if _HINT.search(command.source) else ():
        if found["content"]:
            if "content" in own or command.body is not None:
                continue
            command.body, command.is_body_in_head = _content(command, found, parse), True
        if command.name in _DEFINITIONS or (found["name"] and "name" in own):
            continue
        if found["name"]:
            command.counted_as = identifier(found["name"])
        elif not found["content"]:
            command.once = found[1] != "false" and found[2] != "true"
        before = re.sub(r",(\s*)\Z", r" \1", command.source[: found.start()])
        command.source = before + " " * len(found[0]) + command.source[found.end() :]


def _top_level(command: nodes.Command) -> Iterator[re.Match[str]]:
    """The words that may start an attribute. After an expression they need a comma first."""
    source, signature, depth = command.source, SIGNATURES.get(command.name), 0
    needs_comma = command.name == "wait" or not (signature or command.name in _DEFINITIONS)
    for found in _TOKEN.finditer(source):
        depth += bool(found["opens"]) - bool(found["closes"])
        needs_comma |= bool(found["when"])
        if depth or not found[0][0].isalpha():
            continue
        before = source[: found.start()].strip()
        is_subject = found[0] == "once" and before == command.name and signature
        is_value = before.endswith("=") or (is_subject and signature and signature.subjects)
        if before.endswith(",") or not (needs_comma or is_value):
            yield found


def _content(
    command: nodes.Command, found: re.Match[str], parse: Callable[[int, int], list[nodes.Node]]
) -> list[nodes.Node]:
    start, end = (command.offset + 1 + each for each in found.span("content"))
    if re.fullmatch(STRING, text := found["content"]):
        is_verbatim = command.name == "mono"
        return [nodes.Text(text[1:-1])] if is_verbatim else parse(start + 1, end - 1)
    return [nodes.Command("", text, start - 1) if "." in text else nodes.Text(text)]
