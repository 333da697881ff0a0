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
        """Restarts the mode's idle timer, as touches and keys do already."""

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
    """The base of staff pages. A page is built afresh from its own state at every change."""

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
        """Makes the page's scrolling parts, from the top down."""
        raise NotImplementedError

    def actions(self, w: Widgets) -> Iterable[Box]:
        """Buttons that stay in sight at the bottom."""
        return ()

    def shown(self) -> None:
        """Called when the page comes to the top, at first or by Back, before it is built."""

    def hidden(self) -> None:
        """Called when the page is covered or closed, or the mode ends."""

    def touched(self) -> None:
        """Called at each touch or key."""

    def on_arrival(self, arrival: Arrival) -> None:
        """Called with all that comes from the bus while the page is on top, fence or no fence."""

    def watch(self) -> object:
        """Returns a value that is polled twice a second. A change builds the page again."""
        return None
