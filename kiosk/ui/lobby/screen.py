"""What is on the screen between visits: one story's attract screen, or a shelf of several."""

from collections.abc import Callable
from functools import lru_cache, partial

from kivy.clock import Clock

from kiosk.site.stories.library import Edition, Library
from kiosk.ui.base.preferences import PreferenceControls
from kiosk.ui.base.screen import BaseScreen, Sheets
from kiosk.ui.lobby.attract import Attract
from kiosk.ui.lobby.shelf import Shelf
from kiosk.ui.toolkit.style.pictures import Pictures
from kiosk.ui.toolkit.style.shapes import upload
from kiosk.ui.toolkit.style.style import Style
from kiosk.ui.toolkit.widgets.box import Action, Box, Size, flow
from kiosk.ui.toolkit.widgets.buttons import PushButton

STILL_SECONDS = 10
"""From a movement, a touch or a key to the next movement. Nothing is drawn meanwhile."""


@lru_cache(maxsize=1)
def _covers(library: Library) -> dict[Edition, Pictures]:
    """Caches the covers' pictures, so that the shelf comes back whole after each visit."""
    return {each: Pictures(each.story.package.asset, upload) for each in library.editions}


class Lobby(BaseScreen):
    """The screen between visits. It calls `begin` with the story that a visitor chooses."""

    _base_layer: Attract | Shelf

    def __init__(
        self,
        library: Library,
        preference_controls: PreferenceControls,
        begin: Callable[[Edition], object],
    ) -> None:
        super().__init__()
        self.library, self._preference_controls, self._begin = library, preference_controls, begin
        self.overlay = Sheets()
        self._is_calm = True
        self._movement = Clock.schedule_interval(self._move, STILL_SECONDS)

    @property
    def editions(self) -> list[Edition]:
        return self.library.shelf(self._preference_controls.current().language)

    @property
    def shortcut(self) -> Action | None:
        [first, *others] = self.editions
        return None if others or self.overlay.children else partial(self._begin, first)

    def attended(self) -> None:
        # The shelf's intro must not become another story's under a finger.
        self._movement.cancel()
        self._movement()

    def rebuild(self, style: Style, size: Size) -> None:
        self.size, self._is_calm = size, style.calm
        self.overlay.rebuild(style, size)
        [first, *others] = editions = self.editions
        tools = self._tools(style, size)
        if others:
            self._base_layer = Shelf(
                style, size, editions, _covers(self.library), self._begin, tools
            )
        else:
            begin = partial(self._begin, first)
            self._base_layer = Attract(style, size, first.story.package, begin, tools)
        self.clear_widgets()
        self.add_widget(self._base_layer)
        self.add_widget(self.overlay)

    async def covers_decoded(self) -> None:
        for pictures in _covers(self.library).values():
            await pictures.decoded()

    def _move(self, _: float) -> None:
        if self.on_screen and self.is_lit and not (self._is_calm or self.overlay.children):
            self._base_layer.move()

    def _tools(self, style: Style, size: Size) -> list[Box]:
        extras = self._preference_controls.extras(style, size, self.overlay.open)
        buttons = [PushButton(style, each.words, each.action, icon=each.icon) for each in extras]
        return flow(buttons, size[0] - 2 * style.metrics.margin, style.metrics.gap)
