"""Takes `touch` under [screen], which is no longer a setting, out of the files that are named.

Every other byte stays. It tries cutting each thing that looks like a key and its text, and TOML's
own parser says which cut is the right one.
"""

import codecs
import os
import re
import sys
import tomllib
from collections.abc import Iterator
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any

# The longer marks first: UTF-32's begins with UTF-16's.
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}
_TEXT = r"""(?:"{3}[^"]*"{3}|'{3}[^']*'{3}|"[^"\r\n]*"|'[^'\r\n]*')"""
_NAME = rf"[ \t]*(?:[\w-]+|{_TEXT})[ \t]*"
_PAIR = rf"{_NAME}(?:\.{_NAME})?=[ \t]*(?:{_TEXT}|\w+)"
_CUTS = (
    rf"(?:^|(?<=[\r\n\ufeff])){_PAIR}[ \t]*(?:#[^\r\n]*)?(?:\r*\n|\r|\Z)",
    # In an inline table: after another key, or first.
    rf",{_PAIR}",
    rf"(?<=\{{){_PAIR}(?:[ \t]*,)?",
)


def without_touch(raw: bytes) -> bytes:
    """Raises `ValueError` if it is not TOML."""
    encoding = next((name for mark, name in _MARKS.items() if raw.startswith(mark)), "utf-8")
    text = raw.decode(encoding, "surrogateescape")
    wanted = _document(text)
    if wanted["screen"].pop("touch", None) is None:
        return raw
    for shorter in _cuts(text):
        try:
            if _document(shorter) == wanted:
                # The kiosk takes an empty file for one that a power cut has spoilt.
                ending = "" if shorter.strip("\ufeff") else "\n"
                return (shorter + ending).encode(encoding, "surrogateescape")
        except ValueError:
            continue
    raise ValueError("`touch` is written in a way that is not known")


def _document(text: str) -> dict[str, Any]:
    document = tomllib.loads(re.sub(r"\r+\n?", "\n", text.removeprefix("\ufeff")))
    if not isinstance(document.setdefault("screen", {}), dict):
        raise ValueError("`screen` is not a table")
    return document


def _cuts(text: str) -> Iterator[str]:
    for pattern in _CUTS:
        for found in re.finditer(f"(?=({pattern}))", text):
            yield text[: found.start(1)] + text[found.end(1) :]


def _replace(path: Path, content: bytes) -> None:
    """Whole or not at all, with the same owner and mode, since it may hold a password."""
    old = path.stat()
    with NamedTemporaryFile(dir=path.parent, delete=False) as draft:
        draft.write(content)
        draft.flush()
        os.fchown(draft.fileno(), old.st_uid, old.st_gid)
        os.fchmod(draft.fileno(), old.st_mode)
        os.fsync(draft.fileno())
    Path(draft.name).replace(path)


def main() -> None:
    for path in filter(Path.is_file, map(Path, sys.argv[1:])):
        raw = path.read_bytes()
        try:
            content = without_touch(raw)
        except ValueError as error:
            advice = "Mend it, and take out any `touch` under [screen]."
            print(f"{path} is left as it is: {error}. {advice}", file=sys.stderr)
            continue
        if content != raw:
            _replace(path.resolve(), content)
            print(f"Took `touch` out of {path}. A panel needs no setting now.")


if __name__ == "__main__":
    main()
