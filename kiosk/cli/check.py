"""`wayside check`: what an author should know about a story."""

from __future__ import annotations

from typing import Annotated

import typer

from kiosk.cli.loading import StoryPath, load_or_exit
from kiosk.cli.output import AsArray
from kiosk.cli.records import Strict, show_records
from kiosk.cli.site import DataPath, SettingsPath, settings_in_force


def check(
    path: StoryPath,
    as_json: AsArray = False,
    strict: Strict = False,
    site: Annotated[
        bool, typer.Option("--site", help="Also list the sensors and words that this unit lacks.")
    ] = False,
    settings_path: SettingsPath = None,
    data: DataPath = None,
) -> None:
    """Find the mistakes in a story."""
    from kiosk.desk.checks import check_story

    story = load_or_exit(path)
    settings = settings_in_force(settings_path, data) if site or settings_path or data else None
    records = check_story(story, settings)
    texts = {file.path: file.text for file in story.files}
    texts |= story.package.worlds.texts if story.package.worlds else {}
    show_records(records, texts, as_json=as_json, strict=strict)
