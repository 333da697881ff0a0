"""What fills the screen, the lobby or a story, and the sheets that lie over it."""

from collections.abc import Callable

from kiosk.ui.base.preferences import PreferenceSheet
from kiosk.ui.toolkit.style.style import Style
from kiosk.ui.toolkit.widgets.box import Action, Box, FadeIn, Size
from kiosk.ui.toolkit.widgets.sheets import Notice, Sheet
from kiosk.ui.toolkit.widgets.text_field import TextField


class Sheets(FadeIn):
    """The stack of sheets that are open over a screen."""

    def __init__(self) -> None:
        super().__init__(0, 0)
        self._calm = False

    @property
    def field(self) -> TextField | None:
        """Where something is being typed, if it is."""
        return getattr(self.children[0], "field", None) if self.children else None

    def open(self, sheet: Box) -> None:
        self.put(sheet)
        self.fade_in(sheet, calm=self._calm)

    def close_top(self) -> None:
        if self.children and isinstance(top := self.children[0], Sheet):
            top.close()

    def rebuild(self, style: Style, size: Size) -> None:
        """Closes every sheet but the preferences, which are drawn again in the new style."""
        resized = (self.width, self.height) != tuple(size)
        self.size, self._calm = size, style.calm
        for sheet in list(self.children):
            if isinstance(sheet, PreferenceSheet) and not resized:
                sheet.redraw(style)
            else:
                self.remove_widget(sheet)


class BaseScreen(Box):
    """The base of whatever fills the window. A screen is empty until its first `rebuild`."""

    overlay: Sheets
    dark_after: float = 0
    """Seconds until the screen sleeps, whatever the settings say. 0 leaves it to them."""
    is_lit = True
    """False while the screen sleeps."""

    def __init__(self) -> None:
        super().__init__(0, 0)
        self._base_layer = Box(0, 0)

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
    def field(self) -> TextField | None:
        return self.overlay.field

    @property
    def awaits_others(self) -> bool:
        """Whether the visitor has nothing to do but wait for their group."""
        return False

    def attended(self) -> None:
        """Called at each touch and key, which a stuck sensor cannot give."""

    def offer_translation(self) -> None:
        """Offers the story in the language that the visitor has just chosen."""

    def escape(self) -> None:
        self.overlay.close_top()

    def rebuild(self, style: Style, size: Size) -> None:
        """Draw the same things again, in another size or style."""
        raise NotImplementedError

    def top_layer(self) -> Box:
        return next(iter(self.overlay.children), self._base_layer)

    def put_notice(self, layer: Box, notice: Callable[[Size], Notice]) -> None:
        """Puts a notice on a layer over the screen, where it hides the least."""
        layer.put(notice((self.width, self.height / 16)), top=0)

    def make_way(self, wanted: bool) -> None:
        """Hides the title to make room for the indicators, or shows it again."""
