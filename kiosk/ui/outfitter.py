"""Makes the kit for a window, a story and a visitor."""

from collections.abc import Callable

from kiosk.package.package import Package
from kiosk.station.settings import Settings
from kiosk.station.visitor import Preferences
from kiosk.ui.languages import translations
from kiosk.ui.style.kit import Kit
from kiosk.ui.style.metrics import Metrics
from kiosk.ui.style.pictures import Pictures, budget_for
from kiosk.ui.style.shapes import upload
from kiosk.ui.style.theme import HIGH_CONTRAST, LAMPLIGHT, for_story
from kiosk.ui.typography.fonts import Fonts
from kiosk.ui.widgets.box import Size


class Outfitter:
    """It keeps the pictures and the theme of the last story that it dressed."""

    def __init__(self, settings: Callable[[], Settings]) -> None:
        self._settings, self._fonts = settings, Fonts()
        self._wear(None)

    def kit(
        self, size: Size, width_mm: float | None, package: Package | None, preferences: Preferences
    ) -> Kit:
        if package is not self._package:
            self._wear(package)
        self._pictures.budget = budget_for(*size)
        metrics = Metrics.for_window(
            *size,
            millimetres_wide=width_mm,
            handheld=self._settings().visit.handheld,
            text_scale=preferences.text_scale,
        )
        theme = HIGH_CONTRAST if preferences.high_contrast else self._theme
        words = translations(preferences.language)
        return Kit(theme, metrics, self._fonts, self._pictures, words, preferences.calm)

    def _wear(self, package: Package | None) -> None:
        self._package = package
        self._theme = for_story(package.asset) if package else LAMPLIGHT
        self._pictures = Pictures(package.asset if package else lambda _: None, upload)
