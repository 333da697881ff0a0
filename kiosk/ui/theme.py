"""Every colour on the screen."""

from dataclasses import dataclass, replace

from PIL import ImageColor

Colour = tuple[float, float, float, float]

READABLE = 4.5
"""The least contrast between text and what is behind it."""


def colour(name: str) -> Colour:
    """A colour from its CSS spelling. Raises ValueError for anything else."""
    red, green, blue = ImageColor.getrgb(name)[:3]
    return red / 255, green / 255, blue / 255, 1.0


def faded(base: Colour, alpha: float) -> Colour:
    return base[0], base[1], base[2], alpha


def mix(base: Colour, other: Colour, share: float) -> Colour:
    red, green, blue, alpha = (a + (b - a) * share for a, b in zip(base, other, strict=True))
    return red, green, blue, alpha


def contrast(one: Colour, other: Colour) -> float:
    """The WCAG ratio, from 1 to 21."""
    darker, lighter = sorted((_luminance(one), _luminance(other)))
    return (lighter + 0.05) / (darker + 0.05)


def _luminance(of: Colour) -> float:
    red, green, blue = (c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in of[:3])
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


@dataclass(frozen=True)
class Theme:
    page: Colour
    table: Colour
    """Under the choices, the hand and the bar."""
    raised: Colour
    line: Colour
    ink: Colour
    quiet: Colour
    accent: Colour
    on_accent: Colour
    link: Colour
    focus: Colour
    """The ring that the keys move."""
    live: Colour
    """Says that the microphone is on, and nothing else."""
    shade: Colour
    """Shadows, and the veil behind a sheet."""
    plate: Colour
    """Behind the text on a card's face. It keeps `ink` readable even on white art."""
    paper: Colour
    paper_ink: Colour
    paper_accent: Colour
    paper_link: Colour
    suits: tuple[Colour, ...]
    """The grounds of cards that have no art."""

    def on_paper(self) -> "Theme":
        """This theme for text on the back of a card."""
        return replace(
            self,
            page=self.paper,
            raised=mix(self.paper, self.paper_ink, 0.08),
            line=mix(self.paper, self.paper_ink, 0.3),
            ink=self.paper_ink,
            quiet=mix(self.paper_ink, self.paper, 0.25),
            accent=self.paper_accent,
            on_accent=self.paper,
            link=self.paper_link,
        )

    def authored(self, name: str) -> Colour:
        """A colour that a story asks for, moved towards the ink until it can be read."""
        try:
            wanted = colour(name)
        except ValueError:
            return self.ink
        steps = (mix(wanted, self.ink, tenths / 10) for tenths in range(10))
        return next((step for step in steps if contrast(step, self.page) >= READABLE), self.ink)


LAMPLIGHT = Theme(
    page=colour("#131e26"),
    table=colour("#0b1319"),
    raised=colour("#1e303b"),
    line=colour("#3a5260"),
    ink=colour("#f2e9d6"),
    quiet=colour("#a9b8bd"),
    accent=colour("#e6b866"),
    on_accent=colour("#21180a"),
    link=colour("#8fd6cb"),
    focus=colour("#7ff0ff"),
    live=colour("#b8281f"),
    shade=colour("#04080b"),
    plate=faded(colour("#0a0f14"), 0.84),
    paper=colour("#f3e9d2"),
    paper_ink=colour("#2a2118"),
    paper_accent=colour("#82480f"),
    paper_link=colour("#0f5f5c"),
    suits=tuple(map(colour, ("#27505c", "#5c3242", "#35513a", "#3d3d68", "#63452a", "#284669"))),
)
