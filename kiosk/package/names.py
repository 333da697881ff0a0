"""Names of files in a package, as different systems write them."""

import re
import unicodedata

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
    """Equal for names that differ only in case or Unicode form."""
    return composed(unicodedata.normalize("NFD", name).casefold())


def escapes(name: str) -> bool:
    return bool(_ROOTED.match(name)) or ".." in segments(name)


def is_hidden(name: str) -> bool:
    """Whether a system or an editor left this here. `~$` marks Word's lock files."""
    return any(
        segment.startswith((".", "~$")) or segment.lower() in _SYSTEM_LITTER
        for segment in segments(name)
    )
