"""Why a package is refused."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

DAMAGED = "it is empty or damaged, or is another kind of file"


class MediaError(Exception):
    """A picture, sound or film cannot be decoded. Its text is the cause: "it has no sound"."""


class PackageError(Exception):
    """A refusal. Its text is one line, `where: cause`, and `code` is the specification's."""

    def __init__(self, code: str, where: str, cause: str) -> None:
        super().__init__(code, where, cause)
        self.code = code
        self.where = where
        self.cause = cause

    def __str__(self) -> str:
        # A file name may hold line breaks, terminal escapes or bytes that are not text.
        line = f"{self.where}: {self.cause}"
        return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in line)


def unreadable(where: str, error: OSError) -> PackageError:
    reason = (error.strerror or str(error)).lower()
    return PackageError("pkg/loader-fetch-failed", where, f"cannot be read ({reason})")


@contextmanager
def refused_if_unreadable(path: Path) -> Iterator[None]:
    if "\0" in str(path):
        raise PackageError("pkg/loader-fetch-failed", str(path), "is not a possible file name")
    try:
        yield
    except OSError as error:
        raise unreadable(str(error.filename or path), error) from error


def escaping(where: str, name: str) -> PackageError:
    return PackageError("pkg/path-traversal", where, f'"{name}" points outside the package')
