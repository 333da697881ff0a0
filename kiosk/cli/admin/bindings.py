"""`wayside bindings`: what staff have bound to cards."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from kiosk.cli.loading import read_or_exit, refuse_rows
from kiosk.cli.open_installs import StoryChoice, chosen_story, installs_or_exit
from kiosk.cli.options import Access, DataPath, SettingsPath
from kiosk.cli.output import BINDINGS, AsArray, exit_on, print_line, write_export
from kiosk.health.doctor import supplied_by
from kiosk.site.bindings import BindingError, BindingStore
from kiosk.site.bindings.names import described
from kiosk.site.installs import Installs
from kiosk.site.overrides.changes import far_bindings
from kiosk.site.settings import Settings

bindings = typer.Typer(no_args_is_help=True)

CsvPath = Annotated[Path, typer.Argument(metavar="FILE.csv")]


@bindings.command("list")
def list_(
    story_name: StoryChoice = None,
    settings_path: SettingsPath = None,
    data: DataPath = None,
    as_json: AsArray = False,
) -> None:
    """Print each binding, and mark those without a card."""
    with _open_store(settings_path, data, "read") as (store, installs, _):
        story = chosen_story(installs, story_name)
        listed, orphans = store.listed(story), set(store.orphans(story))
    if as_json:
        records = [
            vars(each) | {"place": each.place and each.place._asdict(), "orphan": each in orphans}
            for each in listed
        ]
        typer.echo(json.dumps(records))
        return
    width = max((len(each.card) for each in listed), default=0)
    for each in listed:
        place = ", within {2:g} m of {0}, {1}".format(*each.place) if each.place else ""
        lost = "  (the story has no such card)" if each in orphans else ""
        print_line(f"{each.card:{width}}  {described(each)}{place}{lost}")
    if not listed:
        print_line(f"Nothing is bound in {story.package.title}.")


@bindings.command()
def export(
    file: CsvPath,
    story_name: StoryChoice = None,
    settings_path: SettingsPath = None,
    data: DataPath = None,
) -> None:
    """Write the bindings to a file for a spreadsheet. `-` is standard output."""
    with _open_store(settings_path, data, "read") as (store, installs, _):
        story = chosen_story(installs, story_name)
        content, count = store.export_csv(story), len(store.listed(story))
    write_export(file, ".csv", BINDINGS, content, count, "binding")


@bindings.command("import")
def import_(
    file: CsvPath,
    replacing: Annotated[
        bool, typer.Option("--replace", help="Remove the bindings that are not in the file.")
    ] = False,
    story_name: StoryChoice = None,
    settings_path: SettingsPath = None,
    data: DataPath = None,
) -> None:
    """Add the rows of a CSV file: all of them or, if any is bad, none."""
    content = read_or_exit(file)
    with _open_store(settings_path, data, "create") as (store, installs, settings):
        story, kinds = chosen_story(installs, story_name), supplied_by(settings)
        before = set(store.listed(story))
        try:
            result = store.import_csv(story, content, replacing=replacing, kinds=kinds)
        except BindingError as error:
            refuse_rows(file, error, "Nothing was imported.")
        added = [each for each in store.listed(story) if each not in before]
    for warning in (*result.warnings, *far_bindings(story, added)):
        print_line(f"Warning: {warning}")
    print_line(str(result))


@bindings.command()
def prefix(
    url: Annotated[
        str | None,
        typer.Argument(metavar="[URL]", help='Such as https://example.org/t/, or "" for none.'),
    ] = None,
    settings_path: SettingsPath = None,
    data: DataPath = None,
) -> None:
    """Show or set what is taken off the start of a code or tag that phones can open."""
    access: Access = "read" if url is None else "create" if url.strip() else "change"
    with _open_store(settings_path, data, access) as (store, _, _):
        if url is not None:
            store.set_url_prefix(url)
        print_line(store.url_prefix or "There is no URL prefix.")


@contextmanager
def _open_store(
    path: Path | None, data: Path | None, access: Access
) -> Iterator[tuple[BindingStore, Installs, Settings]]:
    with installs_or_exit(path, data, access) as (installs, settings), exit_on(BindingError):
        yield BindingStore(installs.store), installs, settings
