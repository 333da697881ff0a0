"""What zone tracking remembers from fix to fix. It only saves work, and is never saved."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from kiosk.engine.lookout import Lookout
from kiosk.engine.state import Zone
from kiosk.engine.surroundings import Fix


@dataclass
class Beat:
    zones: Mapping[str, Zone] | None = None
    """The state's, when the rest was worked out. They are replaced, and never changed."""
    inside: list[str] = field(default_factory=list)
    due: list[str] = field(default_factory=list)
    """The zones that the story has still to hear of."""
    lookout: Lookout = field(default_factory=lambda: Lookout({}))
    bound: Lookout | None = None
    tracked: tuple[Fix, Mapping[str, bool]] | None = None
    """The last fix that these zones were tried against, and the bound places that it was in."""
