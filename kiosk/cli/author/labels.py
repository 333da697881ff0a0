"""`wayside labels` and `codes`: QR labels to print, and their short codes."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kiosk.cli.loading import Language, StoryPath, load_or_exit
from kiosk.cli.options import DataPath, SettingsPath, folder_of, store_or_exit
from kiosk.cli.output import LABELS, exit_on, give_up, print_line, write_or_exit
from kiosk.engine.bindings import NO_BINDINGS, Bindings
from kiosk.package.story import Story
from kiosk.rea.labels import survey
from kiosk.site.bindings import BindingStore
from kiosk.site.bindings.rules import BindingError, checked_prefix
from kiosk.text import counted, did_you_mean

if TYPE_CHECKING:
    from kiosk.authoring.labels.stickers import Sticker


def codes(path: StoryPath) -> None:
    found = survey(load_or_exit(path).program)
    for label in found.labels:
        print_line(f"{label.code:<6}  {label.kind:<4}  {label.value}  ({label.name})")
    for gap in found.gaps:
        print_line(str(gap), err=True)


def labels(
    path: StoryPath,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE", help="The PDF or SVG to write.")
    ] = Path("labels.pdf"),
    paper: Annotated[
        str, typer.Option(metavar="a4|letter|label", help="A sheet, or a page for each label.")
    ] = "a4",
    size: Annotated[
        str, typer.Option(metavar="small|medium|large", help="44, 88 or 176 mm wide.")
    ] = "medium",
    only: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Only the label with this name, card, value or code."),
    ] = None,
    language: Language = None,
    prefix: Annotated[
        str | None, typer.Option(metavar="URL", help="Put this address before each value.")
    ] = None,
    site: Annotated[
        bool, typer.Option("--site", help="Add this kiosk's bound codes, and use its URL prefix.")
    ] = False,
    data: DataPath = None,
    settings: SettingsPath = None,
) -> None:
    from kiosk.authoring.labels.layout import SIZES
    from kiosk.authoring.labels.pdf import PAPERS, draw_labels
    from kiosk.authoring.labels.stickers import plan_labels, title_of
    from kiosk.authoring.labels.svg import draw_svg

    if paper.lower() not in PAPERS:
        give_up(f'There is no paper "{paper}". Try a4, letter or label.')
    if size.lower() not in SIZES:
        give_up(f'There is no size "{size}". Try small, medium or large.')
    paper, size, suffix = paper.lower(), size.lower(), output.suffix.lower()
    if suffix not in (".pdf", ".svg"):
        give_up(f"{output}: the name of the file must end in .pdf or .svg")
    story = load_or_exit(path, language)
    own = _bindings_here(story, data, settings) if site or data or settings else NO_BINDINGS
    bindings = own if prefix is None else Bindings(own, _checked(prefix))
    plan = plan_labels(
        story.program,
        bindings,
        [each.program for each in story.translations.values()] if language is None else [],
    )
    for note in plan.notes:
        print_line(note)
    if not plan.stickers:
        hint = "" if plan.notes else " Give a card trigger=scan, or bind a code and add --site."
        give_up(f"Nothing to print: “{story.package.title}” has no code to scan.{hint}")
    stickers = _chosen(plan.stickers, only) if only else plan.stickers
    title = story.package.title if language else title_of(story)
    if suffix == ".svg":
        printout = draw_svg(stickers, title, size)
    else:
        printout = draw_labels(stickers, title, paper, size)
    write_or_exit(output, printout.content, LABELS)
    if larger := sum(int(each.qr.version) > SIZES[size].densest for each in stickers):
        print_line(f"Made larger, so that a long value still scans: {counted(larger, 'label')}.")
    if printout.lacking:
        print_line(f"Left out, as no installed font has them: {printout.lacking[:40]}")
    if bindings.url_prefix not in ("", own.url_prefix):
        print_line(f"These work once the kiosk's URL prefix is {bindings.url_prefix}")
    counts = f"{counted(len(stickers), 'label')} on {counted(printout.pages, 'page')}"
    print_line(f"Wrote {counts} to {output}.")


def _chosen(stickers: "list[Sticker]", wanted: list[str]) -> "list[Sticker]":
    known = {word for sticker in stickers for word in sticker.known_as}
    for word in wanted:
        if word.casefold() not in known:
            give_up(f'No label is called "{word}". {did_you_mean(word, known)}'.strip())
    return [each for each in stickers if not each.known_as.isdisjoint(map(str.casefold, wanted))]


def _checked(prefix: str) -> str:
    with exit_on(BindingError):
        return checked_prefix(prefix)


def _bindings_here(story: Story, data: Path | None, settings: Path | None) -> Bindings:
    with store_or_exit(folder_of(settings, data), "read") as store:
        return BindingStore(store).of(story)
