"""What is kept under a token, on a kiosk's disk and on the server."""

import base64
import json
import zlib
from dataclasses import asdict, dataclass
from typing import Any, Self

from pydantic import BaseModel, FiniteFloat, TypeAdapter, ValidationError

from kiosk.site.visitor import Preferences

FORMAT = 1
LARGEST_UNPACKED = 32_000_000


@dataclass(frozen=True)
class SavedReading:
    story: str
    language: str
    """The edition's, which need not be the one that the visitor prefers."""
    preferences: Preferences
    save: dict[str, Any]

    def packed(self) -> str:
        text = json.dumps(vars(self) | {"preferences": asdict(self.preferences)})
        return base64.b64encode(zlib.compress(text.encode())).decode()


_SAVED_READING = TypeAdapter(SavedReading)


class TokenEntry(BaseModel, frozen=True):
    format: int = FORMAT
    holder: str
    """A mark that the kiosk made up when the token was shown to it."""
    claimed: FiniteFloat
    """When that was. It is later than any claim that the kiosk knew of, whatever its clock says."""
    serial: int
    touched: FiniteFloat
    packed: str | None
    """None once the story is finished. The entry stays, so that no old copy can take its place."""

    @classmethod
    def read(cls, content: bytes | str) -> Self | None:
        """Parses an entry, or gives None if it is damaged."""
        try:
            return cls.model_validate_json(content)
        except ValidationError:
            return None

    def is_newer_than(self, other: "TokenEntry | None") -> bool:
        return other is None or self._rank > other._rank

    def saved_reading(self) -> SavedReading | None:
        try:
            content = base64.b64decode(self.packed or "")
            text = zlib.decompressobj().decompress(content, LARGEST_UNPACKED)
            return _SAVED_READING.validate_python(json.loads(text))
        except (RecursionError, ValueError, zlib.error):
            return None

    @property
    def _rank(self) -> tuple[float, str, int]:
        return self.claimed, self.holder, self.serial
