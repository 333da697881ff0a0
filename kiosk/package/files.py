"""The files of a package, whether they lie in a folder or an archive."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from typing import IO

from kiosk.package.errors import PackageError
from kiosk.package.limits import MEGABYTE, describe_size

_ROOTED = re.compile(r"[/\\]|[A-Za-z]:")
_SYSTEM_LITTER = frozenset(
    {
        "$recycle.bin",
        "__macosx",
        "desktop.ini",
        "icon\r",
        "lost+found",
        "system volume information",
        "thumbs.db",
    }
)


def segments(name: str) -> list[str]:
    return [segment for segment in name.replace("\\", "/").split("/") if segment not in ("", ".")]


def tidy(name: str) -> str:
    """The name with single forward slashes and no `./`."""
    return "/".join(segments(name))


def composed(name: str) -> str:
    return unicodedata.normalize("NFC", name)


def folded(name: str) -> str:
    """A key that is equal for names that differ only in case or Unicode form."""
    return composed(unicodedata.normalize("NFD", name).casefold())


def escapes(name: str) -> bool:
    return bool(_ROOTED.match(name)) or ".." in segments(name)


def is_hidden(name: str) -> bool:
    """Whether a system or an editor left this here. `~$` marks Word's lock files."""
    return any(
        segment.startswith((".", "~$")) or segment.lower() in _SYSTEM_LITTER
        for segment in segments(name)
    )


@dataclass(frozen=True)
class File:
    """One file of a package. `path` is relative to it, and `where` names the file in a refusal.

    `open` turns any failure to read, inside its `with` block too, into a `PackageError`.
    """

    path: str
    where: str
    size: int
    open: Callable[[], AbstractContextManager[IO[bytes]]]

    @property
    def folder(self) -> str:
        return self.path.rpartition("/")[0]

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]

    @property
    def is_rea(self) -> bool:
        return self.path.lower().endswith(".rea")

    def chunks(self, limit: int) -> Iterator[bytes]:
        """The content in pieces. They are counted, because `size` is only what was declared."""
        if self.size > limit:
            raise self._too_large(limit)
        total = 0
        with self.open() as stream:
            while chunk := stream.read(MEGABYTE):
                total += len(chunk)
                if total > limit:
                    raise self._too_large(limit)
                yield chunk

    def read(self, limit: int) -> bytes:
        return b"".join(self.chunks(limit))

    def _too_large(self, limit: int) -> PackageError:
        cause = f"is larger than the limit of {describe_size(limit)}"
        return PackageError("pkg/size-exceeded", self.where, cause)


class Listing:
    """Every file of a package, in alphabetical order."""

    def __init__(self, files: Iterable[File]) -> None:
        self._exact = {file.path: file for file in files}
        self._files = sorted(self._exact.values(), key=lambda f: (folded(f.path), f.path))
        self._composed = {composed(file.path): file for file in reversed(self._files)}
        self._folded = {folded(file.path): file for file in reversed(self._files)}
        self._rea_files: dict[str, list[File]] = {}
        for file in self._files:
            if file.is_rea:
                self._rea_files.setdefault(folded(file.folder), []).append(file)

    def __iter__(self) -> Iterator[File]:
        return iter(self._files)

    def find(self, name: str) -> File | None:
        """The file of this name, or else of this name in another Unicode form or case."""
        if escapes(name):
            return None
        path = tidy(name)
        return (
            self._exact.get(path)
            or self._composed.get(composed(path))
            or self._folded.get(folded(path))
        )

    def rea_files(self, folder: str) -> list[File]:
        """The `.rea` files directly in a folder. The root is `""`."""
        return list(self._rea_files.get(folded(tidy(folder)), ()))

    def inside(self, folder: str) -> "Listing":
        prefix = f"{folder}/"
        return Listing(
            replace(file, path=file.path.removeprefix(prefix))
            for file in self
            if file.path.startswith(prefix)
        )
