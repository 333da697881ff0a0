"""Makes the kit for a window, a story and a visitor."""

from collections.abc import Callable

from kiosk.package.package import Package
from kiosk.site.settings import Settings
from kiosk.site.visitor import Preferences
from kiosk.ui.languages import translations
from kiosk.ui.toolkit.style.metrics import Metrics
from kiosk.ui.toolkit.style.pictures import Pictures, budget_for
from kiosk.ui.toolkit.style.shapes import upload
from kiosk.ui.toolkit.style.style import Style
from kiosk.ui.toolkit.style.theme import HIGH_CONTRAST, LAMPLIGHT, for_story
from kiosk.ui.toolkit.typography.fonts import Fonts
from kiosk.ui.toolkit.widgets.box import Size


class StyleFactory:
    """It keeps the pictures and the theme of the last story that it dressed."""

    def __init__(self, settings: Callable[[], Settings]) -> None:
        self._settings, self._fonts = settings, Fonts()
        self._wear(None)

    def style(
        self, size: Size, width_mm: float | None, package: Package | None, preferences: Preferences
    ) -> Style:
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
        return Style(theme, metrics, self._fonts, self._pictures, words, preferences.calm)

    def _wear(self, package: Package | None) -> None:
        self._package = package
        self._theme = for_story(package.asset) if package else LAMPLIGHT
        self._pictures = Pictures(package.asset if package else lambda _: None, upload)
