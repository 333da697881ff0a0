"""`wayside places`: what staff have moved or resized on the site."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from kiosk.cli.open_installs import StoryChoice, chosen_story, installs_or_exit
from kiosk.cli.options import Access, DataPath, SettingsPath
from kiosk.cli.output import PLACES, AsArray, exit_on, give_up, print_line, write_export
from kiosk.package.story import Story
from kiosk.site.overrides import OverrideError, OverrideStore, SitePlace, toml_file
from kiosk.site.overrides.changes import far_away
from kiosk.site.overrides.descriptions import (
    advice,
    rea_line,
    summary,
    unknown_place,
    where_written,
)
from kiosk.storage.store import StoreError
from kiosk.text import counted

places = typer.Typer(no_args_is_help=True)

FilePath = Annotated[Path, typer.Argument(metavar="FILE.toml")]


@places.command("list")
def list_(
    story_name: StoryChoice = None,
    settings_path: SettingsPath = None,
    data: DataPath = None,
    as_json: AsArray = False,
) -> None:
    """Print each change, with the line of Rea that would make it the story's own."""
    with _open_store(settings_path, data, story_name, "read") as (store, story):
        changed = _changed(store, story)
    if as_json:
        typer.echo(json.dumps([_record(story, place) for place in changed]))
        return
    for place in changed:
        print_line(f"{place.name}: {summary(place)} {advice(place)}".strip())
        if line := rea_line(story, place):
            print_line(f"  {where_written(story, place)}:")
            print_line(f"  {line}")
    if not changed:
        print_line(f"No place is changed in {story.package.title}.")


@places.command()
def export(
    file: FilePath,
    story_name: StoryChoice = None,
    settings_path: SettingsPath = None,
    data: DataPath = None,
) -> None:
    """Write the changes to a file, for the author and `wayside walk`. `-` is standard output."""
    with _open_store(settings_path, data, story_name, "read") as (store, story):
        changed = _changed(store, story)
    write_export(
        file, toml_file.SUFFIX, PLACES, toml_file.write(story, changed), len(changed), "change"
    )


@places.command("import")
def import_(
    file: FilePath,
    replacing: Annotated[
        bool, typer.Option("--replace", help="Remove the changes that are not in the file.")
    ] = False,
    story_name: StoryChoice = None,
    settings_path: SettingsPath = None,
    data: DataPath = None,
) -> None:
    """Take in an exported file: all of its changes or, if any is bad, none."""
    with _open_store(settings_path, data, story_name, "create") as (store, story):
        store.put(story, changes := toml_file.read(file, story), replacing=replacing)
        every_place = store.places(story)
        known = [place.name for place in every_place if place.kind]
        for place in every_place:
            if place.name in changes and not place.kind:
                print_line(f"Warning: {unknown_place(place.name, known)}")
            elif place.name in changes and place.fate:
                print_line(f"Warning: {place.name}: {advice(place)}")
    for name, warning in far_away(story, changes).items():
        print_line(f"Warning: {name}: {warning}")
    print_line(f"{counted(len(changes), 'change')} imported.")


@places.command()
def clear(
    names: Annotated[list[str] | None, typer.Argument(metavar="[NAME]...")] = None,
    everything: Annotated[bool, typer.Option("--all", help="Clear every change.")] = False,
    story_name: StoryChoice = None,
    settings_path: SettingsPath = None,
    data: DataPath = None,
) -> None:
    """Put places back to the story's own."""
    if bool(names) == everything:
        give_up("Name the places to clear, or else give --all.")
    with _open_store(settings_path, data, story_name, "change") as (store, story):
        changes = store.changes(story)
        if strays := [name for name in names or () if name not in changes]:
            give_up(f"No change is called {strays[0]}. `wayside places list` shows them.")
        store.remove(story, *(cleared := set(names or changes)))
    print_line(f"{counted(len(cleared), 'change')} cleared.")


@contextmanager
def _open_store(
    path: Path | None, data: Path | None, story_name: str | None, access: Access
) -> Iterator[tuple[OverrideStore, Story]]:
    with installs_or_exit(path, data, access) as (installs, _), exit_on(OverrideError, StoreError):
        yield OverrideStore(installs.store), chosen_story(installs, story_name)


def _changed(store: OverrideStore, story: Story) -> list[SitePlace]:
    return [place for place in store.places(story) if place.change]


def _record(story: Story, place: SitePlace) -> dict[str, object]:
    centre = place.override.centre
    return {
        "name": place.name,
        "latitude": centre and centre.latitude,
        "longitude": centre and centre.longitude,
        "radius": place.override.radius,
        "since": place.fate,
        "rea": rea_line(story, place) or None,
    }
