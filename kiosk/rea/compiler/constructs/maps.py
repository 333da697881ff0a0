"""Compiles a `{map}` and its pins."""

import re

from kiosk.rea import instructions as op
from kiosk.rea.compiler.attributes import Attributes
from kiosk.rea.compiler.emitter import Compile, Emitter
from kiosk.rea.definitions import MapDefinition, MapPin
from kiosk.rea.program import spoken_name
from kiosk.rea.syntax import nodes

_OLDER_LABEL = re.compile(r'\s*label\s+["“](.*)["”]\s*')


def _map(emitter: Emitter, command: nodes.Command) -> None:
    arguments = emitter.arguments(command)
    name = arguments.take_name() or emitter.key("map")
    body = command.body or []
    picture = next((node for node in body if isinstance(node, nodes.Media)), None)
    if not (bounds := arguments.get("bounds")):
        emitter.report("parse/missing-attribute", command.offset, "map", "bounds")
        return
    pins = (_pin(emitter, n) for n in body if isinstance(n, nodes.Command) and n.name == "pin")
    image = picture.source if picture else arguments.text("image", "src")
    position = emitter.at((picture or command).offset)
    image = image and emitter.translated(image, position, "file")
    emitter.note_asset("image", image, position)
    caption = picture.caption if picture else arguments.text("alt", "name") or ""
    emitter.program.maps[name] = MapDefinition(
        image,
        emitter.translated(caption, position),
        emitter.expression(f"[{bounds.text.strip('[]')}]", bounds.position),
        tuple(filter(None, pins)),
    )
    emitter.program.note_sensors(["location"], emitter.at(command.offset))
    emitter.emit(op.UseMap(name))


def _pin(emitter: Emitter, command: nodes.Command) -> MapPin | None:
    arguments = emitter.arguments(command)
    name = arguments.take_name() or ""
    attributes = Attributes(emitter, arguments)
    if not (point := attributes.expression("at")):
        emitter.report("parse/malformed-pin", command.offset)
        return None
    lines = (
        _OLDER_LABEL.fullmatch(n.text) for n in command.body or () if isinstance(n, nodes.Text)
    )
    label = arguments.text("label") or next((line[1] for line in lines if line), spoken_name(name))
    visible = attributes.expression("visible", "when")
    return MapPin(emitter.template(label, point.position), point, visible)


COMMANDS: dict[str, Compile] = {"map": _map}
