"""`wayside labels` and `codes`: QR labels to print, and their short codes."""

from pathlib import Path
from typing import Annotated

import typer

from kiosk.cli.loading import StoryPath, load_or_exit
from kiosk.cli.options import DataPath, SettingsPath, folder_of, store_or_exit
from kiosk.cli.output import LABELS, exit_on, give_up, print_line, write_or_exit
from kiosk.engine.bindings import NO_BINDINGS, Bindings
from kiosk.package.story import Story
from kiosk.rea.labels import survey
from kiosk.site.bindings import BindingStore
from kiosk.site.bindings.rules import BindingError, checked_prefix
from kiosk.text import counted


def codes(path: StoryPath) -> None:
    found = survey(load_or_exit(path).program)
    for label in found.labels:
        print_line(f"{label.code:<6}  {label.kind:<4}  {label.value}  ({label.name})")
    for gap in found.gaps:
        print_line(str(gap), err=True)


def labels(
    path: StoryPath,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE.pdf", help="The file to write.")
    ] = Path("labels.pdf"),
    paper: Annotated[str, typer.Option(metavar="a4|letter", help="The size of a sheet.")] = "a4",
    prefix: Annotated[
        str | None, typer.Option(metavar="URL", help="Put this address before each value.")
    ] = None,
    site: Annotated[
        bool, typer.Option("--site", help="Add this kiosk's bound codes, and use its URL prefix.")
    ] = False,
    data: DataPath = None,
    settings: SettingsPath = None,
) -> None:
    from kiosk.authoring.labels.pdf import draw_labels
    from kiosk.authoring.labels.stickers import plan_labels

    if paper.lower() not in ("a4", "letter"):
        give_up(f'There is no paper "{paper}". Try a4 or letter.')
    if output.suffix.lower() != ".pdf":
        give_up(f"{output}: the name of the file must end in .pdf")
    story = load_or_exit(path)
    own = _bindings_here(story, data, settings) if site or data or settings else NO_BINDINGS
    bindings = own if prefix is None else Bindings(own, _checked(prefix))
    plan = plan_labels(story.program, bindings)
    for note in plan.notes:
        print_line(note)
    if not plan.stickers:
        hint = "" if plan.notes else " Give a card trigger=scan, or bind a code and add --site."
        give_up(f"Nothing to print: “{story.package.title}” has no code to scan.{hint}")
    printout = draw_labels(plan.stickers, story.package.title, paper.lower())
    write_or_exit(output, printout.pdf, LABELS)
    if printout.lacking:
        print_line(f"Left out, as no installed font has them: {printout.lacking[:40]}")
    if bindings.url_prefix not in ("", own.url_prefix):
        print_line(f"These work once the kiosk's URL prefix is {bindings.url_prefix}")
    counts = f"{counted(len(plan.stickers), 'label')} on {counted(printout.pages, 'page')}"
    print_line(f"Wrote {counts} to {output}.")


def _checked(prefix: str) -> str:
    with exit_on(BindingError):
        return checked_prefix(prefix)


def _bindings_here(story: Story, data: Path | None, settings: Path | None) -> Bindings:
    with store_or_exit(folder_of(settings, data), "read") as store:
        return BindingStore(store).of(story)
