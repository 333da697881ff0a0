"""What fills the screen, the lobby or a story, and the sheets that lie over it."""

from collections.abc import Callable

from kiosk.ui.shell.comfort import ComfortSheet
from kiosk.ui.style.kit import Kit
from kiosk.ui.widgets.box import Action, Box, Entering, Size
from kiosk.ui.widgets.field import Field
from kiosk.ui.widgets.sheets import Sheet


class Sheets(Entering):
    """Sheets, one on another."""

    def __init__(self) -> None:
        super().__init__(0, 0)
        self._calm = False

    @property
    def field(self) -> Field | None:
        """Where something is being typed, if it is."""
        return getattr(self.children[0], "field", None) if self.children else None

    def open(self, sheet: Box) -> None:
        self.put(sheet)
        self.fade_in(sheet, calm=self._calm)

    def close_top(self) -> None:
        if self.children and isinstance(top := self.children[0], Sheet):
            top.close()

    def rebuild(self, kit: Kit, size: Size) -> None:
        """Only a sheet that changes the look is kept through the change."""
        resized = (self.width, self.height) != tuple(size)
        self.size, self._calm = size, kit.calm
        for sheet in list(self.children):
            if isinstance(sheet, ComfortSheet) and not resized:
                sheet.redraw(kit)
            else:
                self.remove_widget(sheet)


class Front(Box):
    """It is empty until its first `rebuild`."""

    overlay: Sheets
    dark_after: float = 0
    """Seconds until the screen sleeps, whatever the settings say. 0 leaves it to them."""

    def __init__(self) -> None:
        super().__init__(0, 0)
        self._ground = Box(0, 0)

    @property
    def talk(self) -> Action | None:
        """What the Speak button does, while there is one."""
        return None

    @property
    def shortcut(self) -> Action | None:
        """What `select` does before any ring is shown."""
        return None

    @property
    def swipe(self) -> Callable[[int], None] | None:
        """What the left key (0) and the right key (1) do, while there is a card to swipe."""
        return None

    @property
    def field(self) -> Field | None:
        return self.overlay.field

    @property
    def awaits_others(self) -> bool:
        """Whether the visitor has nothing to do but wait for their group."""
        return False

    def attended(self) -> None:
        """Told of each touch and key, which a stuck sensor cannot give."""

    def escape(self) -> None:
        self.overlay.close_top()

    def rebuild(self, kit: Kit, size: Size) -> None:
        """Draw the same things again, in another size or style."""
        raise NotImplementedError

    def top_layer(self) -> Box:
        return next(iter(self.overlay.children), self._ground)

    def make_way(self, wanted: bool) -> None:
        """Leave the title's place to the signs, or take it back."""
