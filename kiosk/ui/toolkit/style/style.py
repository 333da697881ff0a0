"""What every widget is drawn with."""

from collections.abc import Callable
from dataclasses import dataclass, field
from gettext import NullTranslations

from kiosk.ui.toolkit.style.metrics import Metrics
from kiosk.ui.toolkit.style.pictures import Pictures
from kiosk.ui.toolkit.style.theme import Theme
from kiosk.ui.toolkit.typography.fonts import Fonts


@dataclass(frozen=True)
class Style:
    theme: Theme
    metrics: Metrics
    fonts: Fonts
    pictures: Pictures
    translations: NullTranslations = field(default_factory=NullTranslations)
    calm: bool = False
    """Reduced motion: things change at once, and nothing travels, turns or pulses."""
    staff_words: Callable[[str], str] | None = None
    """Translates every text as it is drawn, in staff mode."""
    rules_words: Callable[[str], str] = str
    """Translates a world's rules text that did not come in a view."""
    rtl: bool = False
    """Whether the visitor's language runs from right to left, so that controls are mirrored."""

    def tr(self, words: str) -> str:
        """The interface's own words, in the visitor's language. Give it a literal."""
        return self.translations.gettext(words)

    def count(self, one: str, many: str, number: int, **others: object) -> str:
        """Translates words that depend on a number, which stands in them as `{n}`."""
        return self.translations.ngettext(one, many, number).format(n=number, **others)
