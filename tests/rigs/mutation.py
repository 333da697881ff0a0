"""Seeded damage to a file's bytes. `chance` is a `Random`."""

import json
import re

_NUMBERS = b"0 -1 0.5 90 181 1e9 1e308 -1e308 1e999 1e-320 nan inf 0000 9999 99999999999".split()
_NUMBERS += [b"9" * 400, b"9" * 5000, "²".encode(), "٣".encode()]
_SCRAPS = [
    *(bytes([each]) for each in b"{}[]()<>\"'\\/*+-=,.:;&#@$|\n\r\t\0\xff "),
    *b"{end}| begin}|->|../|&#0;|\\ud800|\xed\xa0\x80|\xef\xbb\xbf|\xe2\x80\xa8".split(b"|"),
]
_VALUES = [
    *(None, True, False, 0, -1, 0.5, 10**9, 10**400, 1e308, -1e308, float("nan"), float("inf")),
    *("", " ", "x", "\0", "\ud800", "a\nb", "../x", "(", "x" * 9999),
    *("0001-01-01T00:00:00+23:00", "9999-12-31T23:59:59-23:00", "2026-01-01T00:00:00"),
    *([], [[]], [None], ["x"], [1e308, 1e308], {}, {"": {}}),
]


def damaged(data, chance):
    for _ in range(chance.choice((1, 1, 2, 4))):
        data = chance.choice(_HARMS)(data, chance)
    return data


def damaged_json(data, chance):
    """It is still JSON, so the damage gets past the syntax to whatever reads the values."""
    root = [json.loads(data)]
    for _ in range(chance.choice((1, 1, 2))):
        slots = list(_slots(root))
        (holder, key), (other, other_key) = chance.choice(slots), chance.choice(slots)
        if holder is not root and chance.random() < 0.15:
            del holder[key]
        else:
            value = other[other_key] if chance.random() < 0.3 else chance.choice(_VALUES)
            holder[key] = json.loads(json.dumps(value))
    return json.dumps(root[0]).encode()


def damaged_lines(data, chance):
    """For a file with JSON on each line."""
    lines = data.splitlines()
    for number in chance.sample(range(len(lines)), 2):
        lines[number] = damaged_json(lines[number], chance)
    return b"\n".join(lines) + b"\n"


def _slots(holder):
    for key in holder if isinstance(holder, dict) else range(len(holder)):
        yield holder, key
        if isinstance(holder[key], dict | list):
            yield from _slots(holder[key])


def _span(data, chance):
    start = chance.randint(0, len(data))
    return slice(start, start + chance.choice((0, 1, 1, 4, 20, 200)))


def _put(data, span, new):
    return data[: span.start] + new + data[span.stop :]


def _overwrite(data, chance):
    span = _span(data, chance)
    return _put(data, span, chance.randbytes(min(4, len(data[span]))) + data[span][4:])


def _cut_out(data, chance):
    return _put(data, _span(data, chance), b"")


def _cut_short(data, chance):
    return data[: chance.randint(0, len(data))]


def _splice(data, chance):
    return _put(data, _span(data, chance), data[_span(data, chance)])


def _repeat(data, chance):
    span = _span(data, chance)
    return _put(data, span, data[span] * chance.choice((2, 150)))


def _insert(data, chance):
    return _put(data, _span(data, chance), chance.choice(_SCRAPS) * chance.choice((1, 1, 1, 2000)))


def _change_a_number(data, chance):
    return _change(rb"\d+(\.\d+)?" if chance.random() < 0.7 else rb"\d+", data, _NUMBERS, chance)


def _change_a_word(data, chance):
    return _change(rb"\w+", data, re.findall(rb"\w+", data), chance)


def _change(pattern, data, others, chance):
    spans = [slice(*found.span()) for found in re.finditer(pattern, data)]
    return _put(data, chance.choice(spans), chance.choice(others)) if spans else data


_HARMS = (
    *(_overwrite, _cut_out, _cut_short, _splice, _repeat, _insert),
    *(_change_a_number, _change_a_word) * 2,
)
