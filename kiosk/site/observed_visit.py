"""What the journal and the leaderboard may ask of the visit that they count."""

from typing import Protocol

from kiosk.engine.bindings import Bindings
from kiosk.engine.view import Chronicle, View
from kiosk.package.story import Story


class ObservedVisit(Protocol):
    """The part of `kiosk.visit.visit.Visit` that can be read from below it."""

    story: Story
    view: View
    resumed: bool

    @property
    def bindings(self) -> Bindings: ...

    def chronicle(self) -> Chronicle: ...
