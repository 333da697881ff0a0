"""Lengths of time, as authors write them."""

import re

_AMOUNT = r"([0-9]{1,12}(?:\.[0-9]+)?)"
_DATE, _TIME = ("".join(f"(?:{_AMOUNT}{unit})?" for unit in units) for units in ("YMWD", "HMS"))
_ISO = re.compile(f"P{_DATE}(?:T{_TIME})?")
_ISO_SECONDS = (365 * 86_400, 30 * 86_400, 7 * 86_400, 86_400, 3_600, 60, 1)
_IN_WORDS = re.compile(
    rf"{_AMOUNT}\s*(ms|s(?:ec(?:ond)?s?)?|m(?:in(?:ute)?s?)?|h(?:ours?)?|d(?:ays?)?)\s*"
)
_UNIT_SECONDS = {"ms": 0.001, "s": 1, "m": 60, "h": 3_600, "d": 86_400}


def seconds_in(text: str) -> float | None:
    """Reads `PT1H30M`, `1h30m` or `90 minutes`."""
    text = text.strip()
    if (iso := _ISO.fullmatch(text)) and any(iso.groups()):
        return sum(float(n) * each for n, each in zip(iso.groups("0"), _ISO_SECONDS, strict=True))
    if not text or _IN_WORDS.sub("", text):
        return None
    pieces = _IN_WORDS.findall(text)
    return sum(float(n) * _UNIT_SECONDS[unit if unit == "ms" else unit[0]] for n, unit in pieces)
