"""`wayside doctor` and `decode`: whether each device works, and what the camera would read."""

import asyncio
import json
import logging
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from hardware.bus import Bus
from hardware.health import Health, State
from kiosk.cli.loading import load_or_exit
from kiosk.cli.options import DataPath, SettingsPath, data_folder, settings_in_force
from kiosk.cli.output import AsObject, print_line, printable
from kiosk.health.doctor import MissingKind, gaps, try_devices
from kiosk.health.status import SERVER
from kiosk.package.story import Story
from kiosk.site.settings import Settings
from kiosk.site.settings.changes import in_words
from kiosk.site.stories.library import stories_at
from kiosk.storage.files import is_running
from kiosk.visit.devices import Devices

_KIOSK_RUNNING = (
    "The kiosk is running, and probably holds these devices. "
    "Stop it (`sudo systemctl stop wayside`) and try again."
)


def doctor(
    story_path: Annotated[
        Path | None,
        typer.Argument(
            metavar="[STORY]", help="Also check what this story needs. Default: the settings' own."
        ),
    ] = None,
    settings_path: SettingsPath = None,
    data: DataPath = None,
    as_json: AsObject = False,
) -> None:

    # The advice is printed below, so the log adds only the details of a crash.
    details = logging.StreamHandler()
    details.addFilter(lambda record: bool(record.exc_info))
    logging.basicConfig(format="%(message)s", handlers=[details])

    settings = settings_in_force(settings_path, data)
    path = story_path or settings.story
    stories = list(map(load_or_exit, stories_at(path))) if path else []
    kiosk_running = is_running(data_folder(settings, data))

    devices = Devices(settings, Bus())
    health = asyncio.run(_try(devices, next(iter(stories), None)))
    lacking = list(dict.fromkeys(gap for story in stories for gap in gaps(story, devices.kinds)))
    down = {name for name, each in health.items() if each.state is not State.WORKING}
    ok = not down and not any(gap.required for gap in lacking)
    if as_json:
        report = {
            "ok": ok,
            "devices": [{"name": name, **asdict(each)} for name, each in health.items()],
            "unsupplied": list(map(asdict, lacking)),
            "kiosk_running": kiosk_running,
        }
        if settings.changes:
            report["changes"] = [
                {"key": key, "value": value, "set_aside": settings.set_aside.get(key)}
                for key, value in settings.changes.items()
            ]
        typer.echo(json.dumps(report))
    else:
        _print(health, lacking)
        _print_changes(settings)
        if kiosk_running and down - {SERVER}:
            typer.echo(_KIOSK_RUNNING)
    raise typer.Exit(0 if ok else 1)


async def _try(devices: Devices, story: Story | None) -> dict[str, Health]:
    if not devices.settings.fleet.server:
        return await try_devices(devices, story)
    from kiosk.fleet.connection import Connection
    from kiosk.fleet.props import Props

    async with Connection(devices.settings.fleet) as connection:
        devices.attach(Props(connection))
        return await try_devices(devices, story)


def _print(health: dict[str, Health], lacking: list[MissingKind]) -> None:
    width = max(map(len, health), default=0)
    for name, each in health.items():
        state = typer.style(each.state, "red" if each.state.is_down else "green", bold=True)
        typer.echo(f"{name:{width}}  {state}  {printable(each.advice)}".rstrip())
    if not health:
        typer.echo("The settings turn no device on.")
    for gap in lacking:
        print_line(gap.advice)


def _print_changes(settings: Settings) -> None:
    if settings.changes:
        typer.echo("Changed on the screen, over the settings file:")
    for key, value in settings.changes.items():
        why = settings.set_aside.get(key)
        print_line(f"  {in_words(key, value)}" + (f"  (not in use: {why})" if why else ""))


def decode(
    images: Annotated[list[str], typer.Argument(metavar="IMAGE...", help="Pictures of codes.")],
    as_json: Annotated[
        bool, typer.Option("--json", help="Print a line of JSON for each image.")
    ] = False,
) -> None:
    if not asyncio.run(_decode_all(images, as_json)):
        raise typer.Exit(2)


async def _decode_all(images: list[str], as_json: bool) -> bool:
    """Report on every image, and say whether all of them could be opened."""
    from hardware.camera.decoder_process import DecoderProcess
    from hardware.images import ImageError

    all_opened = True
    async with DecoderProcess() as decoder:
        for image in images:
            try:
                values = await decoder.read_file(image)
            except ImageError as error:
                print_line(f"Cannot read {image}: {error}", err=True)
                all_opened = False
                continue
            if as_json:
                typer.echo(json.dumps({"file": image, "values": values}))
            else:
                for value in values or ["(no code found)"]:
                    print_line(f"{image}: {value}")
    return all_opened
