"""Shows a value as an XLSX number format does. A format that is not understood is never guessed."""

import re
from collections.abc import Iterator, Sequence
from datetime import date, datetime, time
from decimal import ROUND_HALF_UP, Decimal, localcontext
from itertools import pairwise
from locale import windows_locale

from babel import Locale, UnknownLocaleError

_TOKEN = re.compile(r'(?is)"[^"]*"|[\\_*].|\[[^\]]*\]|general|am/pm|y+|m+|d+|h+|s+|.')
_COLOUR = re.compile(r"(?i)\[(black|blue|cyan|green|magenta|red|white|yellow|color ?\d+)\]")
_CURRENCY_AND_LOCALE = re.compile(r"\[\$([^-\]]*)-?(.*)\]")
_DIGITS = {"0": "0", "?": " ", "#": ""}
"""The places for a digit, and what each shows if it has none."""
_SYSTEM_DATES = ("mm-dd-yy", "m/d/yy h:mm")
"""These stand for the short date of whichever computer opens the file."""


class UnknownFormatError(Exception):
    """A format has a condition, a fraction, an exponent, or a calendar of its own."""


def formatted(value: str | float | date | time, form: str) -> str:
    """Raises `UnknownFormatError`."""
    sections: list[list[str]] = [[]]
    for token in _TOKEN.findall(form):
        if token == ";":
            sections.append([])
        elif not _COLOUR.fullmatch(token):
            sections[-1].append(token)
    for_text = sections.pop() if "@" in sections[-1] else ["@"]
    if isinstance(value, str):
        return "".join(value if token == "@" else _literal(token) for token in for_text)
    if not sections:
        if for_text != ["@"]:
            raise UnknownFormatError
        sections = [["General"]]
    if any(token.startswith(("[<", "[>", "[=")) for each in sections for token in each):
        raise UnknownFormatError
    if isinstance(value, date | time):
        is_system = form in _SYSTEM_DATES
        return str(value).removesuffix(" 00:00:00") if is_system else _date(value, sections[0])
    index = 1 if value < 0 else 2 if value == 0 else 0
    sign, tokens = ("", sections[index]) if sections[index:] else ("-" * (value < 0), sections[0])
    # An empty cell would pass for one that has no value.
    if not (shown := _number(Decimal(f"{abs(value):.15g}"), tokens)).strip():
        raise UnknownFormatError
    return sign + shown


def _literal(token: str) -> str:
    if parts := _CURRENCY_AND_LOCALE.fullmatch(token):
        return parts[1]
    if token[0] in '"\\':
        return token[1:].removesuffix('"') if token[0] == '"' else token[1:]
    if token[0] in "_*":  # Padding.
        return ""
    if token[0] == "[" or (token[0].isascii() and token[0].isalpha()):
        raise UnknownFormatError
    return token


def _number(value: Decimal, tokens: Sequence[str]) -> str:
    value *= 100 ** tokens.count("%")
    shape = "".join("0" if t in _DIGITS else t if t in (".", ",", "/") else "x" for t in tokens)
    if "0" not in shape:
        return "".join(f"{value:f}" if t.lower() == "general" else _literal(t) for t in tokens)
    if not re.fullmatch(r"x*0(,?0|x)*(\.[0x]*)?|x*\.[0x]*", shape):
        raise UnknownFormatError
    point = shape.index(".") if "." in shape else len(shape)
    before, after = [token for token in tokens[:point] if token != ","], tokens[point:]
    with localcontext(rounding=ROUND_HALF_UP):
        whole, _, places = f"{value:.{shape[point:].count('0')}f}".partition(".")
    digits = list(whole.lstrip("0").zfill(before.count("0")))
    if "," in shape:
        for at in range(len(digits) - 3, 0, -3):
            digits[at] = "," + digits[at]
    # The first place takes whatever digits the others have no room for.
    spare = max(len(digits) - shape[:point].count("0"), 0)
    at = shape.index("0") if "0" in shape[:point] else point
    left = [*_filled(before[at:][::-1], digits[spare:][::-1])][::-1]
    right = _filled(after, places.rstrip("0"))
    return "".join([*map(_literal, before[:at]), *digits[:spare], *left, *right])


def _filled(tokens: Sequence[str], digits: Sequence[str]) -> Iterator[str]:
    rest = iter(digits)
    return (next(rest, _DIGITS[t]) if t in _DIGITS else _literal(t) for t in tokens)


def _date(value: date | time, tokens: Sequence[str]) -> str:
    if isinstance(value, time):
        value = datetime.combine(date(1899, 12, 30), value)
    elif not isinstance(value, datetime):
        value = datetime.combine(value, time())
    codes, locale = [token.lower() for token in tokens], _locale(tokens)
    hour = (value.hour % 12 or 12) if "am/pm" in codes else value.hour
    numbers = {"d": value.day, "m": value.month, "h": hour, "n": value.minute, "s": value.second}
    parts = {c * width: f"{n:0{width}}" for c, n in numbers.items() for width in (1, 2)}
    parts |= {"yy": f"{value:%y}", "yyyy": str(value.year)}
    parts["am/pm"] = "AM" if value.hour < 12 else "PM"
    for length, width in (3, "abbreviated"), (4, "wide"):
        parts["m" * length] = locale.months["format"][width][value.month]
        parts["d" * length] = locale.days["format"][width][value.weekday()]
    if any(code in (*_DIGITS, "n") for code in codes):
        raise UnknownFormatError
    # After hours or before seconds, `m` is minutes.
    units = [at for at, code in enumerate(codes) if code in parts]
    for first, second in pairwise(units):
        if codes[first][0] == "h" and codes[second] in ("m", "mm"):
            codes[second] = "n" * len(codes[second])
        elif codes[second][0] == "s" and codes[first] in ("m", "mm"):
            codes[first] = "n" * len(codes[first])
    return "".join(parts.get(c) or _literal(t) for c, t in zip(codes, tokens, strict=True))


def _locale(tokens: Sequence[str]) -> Locale:
    """The language of a date's names, from `[$-452]` or `[$-cy-GB]`."""
    name = next((p[2] for t in tokens if (p := _CURRENCY_AND_LOCALE.fullmatch(t))), "")
    if name.lower() in ("", "f400", "f800", "x-sysdate", "x-systime"):
        return Locale("en")
    # Any digits but these before the last four choose other numerals, or another calendar.
    if number := re.fullmatch(r"(?i)(?:0?[01]){0,2}?([0-9a-f]{3,4})", name):
        name = windows_locale.get(int(number[1], 16), "")
    try:
        return Locale.parse(re.split("[-_]", name)[0] if "," not in name else "")
    except (ValueError, UnknownLocaleError):
        raise UnknownFormatError from None
