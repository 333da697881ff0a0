"""Every colour on the screen."""

import zlib
from dataclasses import dataclass, replace
from functools import partial

from PIL import ImageColor

from kiosk.ui.toolkit.style.visual_theme import Asset, VisualTheme, read_theme

Colour = tuple[float, float, float, float]

READABLE = 4.5
"""The least contrast between text and what is behind it."""
BACKDROP_SHOWS = 0.16
"""How much of a story's backdrop comes through the page."""
BLACK: Colour = 0, 0, 0, 1
WHITE: Colour = 1, 1, 1, 1
_SUITS = "connectorProgress", "connectorDestroy", "connectorReturn", "pickedBorder"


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
    """The backgrounds of cards that have no art."""
    least_contrast: float = READABLE
    backdrop: str | None = None
    """A picture of the story's, seen faintly behind the page."""
    logo: str | None = None

    @property
    def is_light(self) -> bool:
        return _luminance(self.page) > _luminance(self.ink)

    @property
    def worst_page(self) -> Colour:
        """The page where its backdrop, if it has one, is most like the ink."""
        worst = BLACK if self.is_light else WHITE
        return mix(self.page, worst, BACKDROP_SHOWS) if self.backdrop else self.page

    def suit(self, name: str) -> Colour:
        """A card's background colour, which is always the same for the same name."""
        return self.suits[zlib.crc32(name.encode(errors="replace")) % len(self.suits)]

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
            backdrop=None,
        )

    def authored(self, name: str) -> Colour:
        """A colour that a story asks for, moved towards the ink until it can be read."""
        try:
            wanted = colour(name)
        except ValueError:
            return self.ink
        backgrounds = self.page, self.worst_page
        return _moved(wanted, self.ink, backgrounds, self.least_contrast)


def _moved(wanted: Colour, towards: Colour, against: tuple[Colour, ...], least: float) -> Colour:
    """The nearest to `wanted` that has this much contrast with all of those."""
    steps = (mix(wanted, towards, step / 40) for step in range(40))
    good = (step for step in steps if all(contrast(step, other) >= least for other in against))
    return next(good, towards)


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

HIGH_CONTRAST = Theme(
    page=BLACK,
    table=BLACK,
    raised=colour("#161616"),
    line=colour("#d0d0d0"),
    ink=WHITE,
    quiet=colour("#e4e4e4"),
    accent=colour("#ffe14d"),
    on_accent=BLACK,
    link=colour("#8cf5ff"),
    focus=colour("#00ffff"),
    live=colour("#9c0d06"),
    shade=BLACK,
    plate=BLACK,
    paper=WHITE,
    paper_ink=BLACK,
    paper_accent=colour("#5c2c00"),
    paper_link=colour("#003c8f"),
    suits=tuple(map(colour, ("#06303c", "#40102a", "#0c3314", "#20205a", "#3d2406", "#0a2850"))),
    least_contrast=7,
)


def for_story(asset: Asset) -> Theme:
    """The story's own theme, made readable, or the standard one."""
    visual = read_theme(asset)
    if visual and visual.is_light:
        return _light_theme(visual)
    if visual and "intrusionHue" in visual.colours:
        return from_visual(visual)
    return replace(LAMPLIGHT, logo=visual.logo) if visual else LAMPLIGHT


def _given(visual: VisualTheme, name: str, otherwise: Colour) -> Colour:
    return colour(visual.colours[name]) if name in visual.colours else otherwise


def _light_theme(visual: VisualTheme) -> Theme:
    """Makes a readable theme: backgrounds are lightened, then inks darkened to show on them."""
    given = partial(_given, visual)

    def pale(wanted: Colour, over_black: float) -> Colour:
        return _moved(wanted, WHITE, (BLACK,), over_black)

    hue = given("intrusionHue", LAMPLIGHT.paper_accent)
    tone = given("frameStyle.committedTarget", given("doorTint", hue))
    page = pale(tone, 19.3)
    theme = replace(
        LAMPLIGHT,
        page=page,
        table=pale(tone, 17.5),
        raised=WHITE,
        line=pale(mix(given("frameStyle.targetBorder", hue), LAMPLIGHT.quiet, 0.5), 9),
        ink=BLACK,
        on_accent=WHITE,
        live=colour("#ff7a6b"),
        shade=pale(mix(tone, LAMPLIGHT.quiet, 0.6), 13),
        plate=faded(page, 0.92),
        paper=pale(given("realityPalette.title", LAMPLIGHT.paper), 17.5),
        suits=tuple(pale(given(f"frameStyle.{name}", hue), 15) for name in _SUITS),
        backdrop=visual.backdrop,
        logo=visual.logo,
    )

    def dark(wanted: Colour, *more: Colour) -> Colour:
        return _moved(wanted, BLACK, (theme.shade, theme.worst_page, *more), READABLE + 0.1)

    return replace(
        theme,
        ink=dark(given("realityPalette.text", colour("#201c18")), theme.live),
        quiet=dark(given("realityPalette.disabled", colour("#56504a"))),
        accent=dark(hue),
        link=dark(given("realityPalette.confirm", LAMPLIGHT.paper_link)),
        focus=dark(given("frameStyle.selectedBorder", colour("#0050d0"))),
    )


def from_visual(visual: VisualTheme) -> Theme:
    """Makes a readable theme: backgrounds are darkened, then inks lightened to show on them."""
    given = partial(_given, visual)

    def dark(wanted: Colour, under_white: float) -> Colour:
        return _moved(wanted, BLACK, (WHITE,), under_white)

    hue = given("intrusionHue", LAMPLIGHT.accent)
    tone = given("frameStyle.committedTarget", given("doorTint", hue))
    page = dark(tone, 16.5)
    raised = mix(page, mix(tone, WHITE, 0.5), 0.11)
    theme = replace(
        LAMPLIGHT,
        page=page,
        table=mix(page, BLACK, 0.4),
        raised=raised,
        line=mix(raised, mix(given("frameStyle.targetBorder", hue), WHITE, 0.3), 0.3),
        shade=mix(page, BLACK, 0.75),
        paper=_moved(given("realityPalette.title", LAMPLIGHT.paper), WHITE, (BLACK,), 17.5),
        suits=tuple(dark(given(f"frameStyle.{name}", hue), 9) for name in _SUITS),
        backdrop=visual.backdrop,
        logo=visual.logo,
    )
    plate_on_white = mix(WHITE, theme.plate, theme.plate[3])
    backgrounds = raised, theme.worst_page, plate_on_white, *theme.suits

    def light(wanted: Colour, *more: Colour) -> Colour:
        # A little over, since the screen rounds each colour to eight bits.
        return _moved(wanted, WHITE, (*backgrounds, *more), READABLE + 0.1)

    return replace(
        theme,
        ink=light(given("realityPalette.text", theme.ink), theme.live),
        quiet=light(given("realityPalette.disabled", theme.quiet)),
        accent=light(hue),
        on_accent=theme.shade,
        link=light(given("realityPalette.confirm", theme.link)),
        focus=light(given("frameStyle.selectedBorder", theme.focus)),
    )
