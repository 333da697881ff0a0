"""A page of staff mode, and what it may ask of the mode."""

from collections.abc import Awaitable, Callable, Iterable
from typing import Protocol, TypeVar

from hardware.bus import Bus
from hardware.events import Arrival
from kiosk.field.recording.recorder import Recorder
from kiosk.package.story import Story
from kiosk.site.data import KioskData
from kiosk.site.settings import Settings
from kiosk.site.stories.library import Edition
from kiosk.ui.monitor import Monitor
from kiosk.ui.staff.base.style import DAYLIGHT, Status
from kiosk.ui.staff.base.widgets import Widgets
from kiosk.ui.toolkit.widgets.box import Action, Box
from kiosk.ui.toolkit.widgets.text_field import TextField
from kiosk.visit.devices import Devices
from kiosk.visit.visit import Visit

T = TypeVar("T")


class Staff(Protocol):
    kiosk: KioskData
    bus: Bus
    devices: Devices
    recorder: Recorder
    edition: Edition
    """The story in hand. It follows an update."""
    visit: Visit | None
    """The one that staff mode has paused."""
    monitor: Monitor
    may_leave: bool
    """While it is false there is no Leave button, and the mode never closes by itself."""

    @property
    def story(self) -> Story: ...

    def open(self, page: "Page") -> None: ...

    def replace(self, page: "Page") -> None:
        """Opens a page in place of the top one, so that Back does not return to that."""

    def start_at(self, page: "Page") -> None:
        """Opens a page in place of all the others."""

    def back(self) -> None: ...

    def use(self, settings: Settings) -> None:
        """Puts these settings in force, for the devices, the screen and the clock."""

    def leave(self) -> None:
        """Closes staff mode."""

    def refresh(self) -> None:
        """Builds the top page again, soon, keeping its place."""

    def stir(self) -> None:
        """Somebody is at work, so the mode is not idle. Touches and keys say so already."""

    def run(
        self,
        doing: str,
        job: Callable[[], T] | Awaitable[T],
        done: Callable[[T], object] | None = None,
        *,
        errors: tuple[type[Exception], ...] = (),
    ) -> None:
        """Calls a blocking job off the loop, or awaits one, behind a sign that says `doing`.

        With no `done`, a result that is text is told. So is the text of a `StoreError`, an
        `OSError` or one of `errors`. The top page is then built again. A job of a moment
        needs no `doing`.
        """

    def tell(self, title: str, *paragraphs: str, status: Status = "good") -> None: ...

    def confirm(self, question: str, words: str, yes: str, action: Action) -> None: ...

    def ask(
        self,
        prompt: str,
        answered: Callable[[str], object],
        *,
        value: str = "",
        numeric: bool = False,
    ) -> None:
        """Opens the keyboard. Nothing is called if it is put away."""


class Page:
    """It keeps its own state, and is built afresh from that whenever anything changes."""

    title = ""
    theme = DAYLIGHT
    wants: frozenset[str] = frozenset()
    """The kinds of device that run while it is on top."""
    idle_seconds: float = 180
    """How long it may be left before staff mode closes."""
    field: TextField | None = None
    """Takes what a person types on a real keyboard."""

    def __init__(self, staff: Staff) -> None:
        self.staff = staff
        self.done: Action = staff.back
        """What follows once a page that asks something has its answer."""

    def build(self, w: Widgets) -> Iterable[Box]:
        """Its parts, from the top down. They scroll."""
        raise NotImplementedError

    def actions(self, w: Widgets) -> Iterable[Box]:
        """Buttons that stay in sight at the bottom."""
        return ()

    def shown(self) -> None:
        """It has come to the top, at first or by Back, and is about to be built."""

    def hidden(self) -> None:
        """It is covered, or closed, or the mode is."""

    def touched(self) -> None:
        """Somebody has touched the screen, or pressed a key."""

    def on_arrival(self, arrival: Arrival) -> None:
        """All that comes from the bus while it is on top. The fence is open."""

    def watch(self) -> object:
        """Asked twice a second. The page is built again when the answer changes."""
        return None
