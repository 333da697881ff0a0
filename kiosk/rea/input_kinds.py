"""Which kind of device stands behind each of a story's words for the world."""

from collections.abc import Iterable

from kiosk.rea.expressions import Variable

_FEATURES = {
    "camera": "scan",
    "qr": "scan",
    "gps": "location",
    "geolocation": "location",
    "accelerometer": "shake",
    "motion": "shake",
    "microphone": "listen",
    "speech": "listen",
    "vibrate": "vibration",
}
_MEASURED_BY = {
    **dict.fromkeys(("location", "heading", "speed"), "location"),
    "tilt": "tilt",
    "acceleration": "acceleration",
}

SUPPLIED = frozenset({*_FEATURES.values(), *_MEASURED_BY.values(), "nfc", "text", "button"})
"""The kinds that Wayside has a device for."""

ALWAYS_KNOWN = frozenset({"time", "reader", "story", "device", "group"})
"""The subtrees of `context.` that need no sensor."""

SPECIFIED = frozenset("weather temperature wind humidity light orientation ext".split())
"""Those that the specification has, and that no device of ours measures."""


def kind_of_feature(feature: str) -> str:
    """For `{require gps}` and `has("gps")`."""
    return _FEATURES.get(feature.lower(), feature.lower())


def kinds_read_by(variables: Iterable[Variable]) -> frozenset[str]:
    sources = {variable.path[1] for variable in variables if variable.path[0] == "context"}
    return frozenset(_MEASURED_BY.get(source, source) for source in sources - ALWAYS_KNOWN)


PROP = "prop"
"""The kind of input that comes from the gallery's machinery."""
