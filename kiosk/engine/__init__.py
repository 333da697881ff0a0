"""One reading of a story: commands in, views out, and no I/O."""

from kiosk.engine.reading import Reading
from kiosk.engine.saves import SaveError

__all__ = ["Reading", "SaveError"]
