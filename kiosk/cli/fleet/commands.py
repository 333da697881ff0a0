"""`wayside fleet`: several kiosks, and the server that they meet on."""

from __future__ import annotations

import json
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TypeVar

import typer

from kiosk.cli.admin.report import Days, Output, maker_or_exit, write_report
from kiosk.cli.fleet.setup import add, revoke, setup
from kiosk.cli.loading import StoryPath, read_or_exit, refuse_rows
from kiosk.cli.open_installs import Beside
from kiosk.cli.options import SettingsPath, settings_or_exit
from kiosk.cli.output import AsObject, give_up, refuse_to_empty, say

if TYPE_CHECKING:
    from kiosk.fleet.connection import Connection
    from kiosk.fleet.push.model import Rollout
    from kiosk.fleet.push.store import PushStore
    from kiosk.fleet.status import Sighting
    from kiosk.site.journal.store import JournalData
    from kiosk.site.settings import Settings

Result = TypeVar("Result")

_WHEN = "Each kiosk switches between visitors, or when it is next on. See: wayside fleet status"

fleet = typer.Typer(no_args_is_help=True, help="Set up, watch and update several kiosks.")
fleet.command()(setup)
fleet.command()(add)
fleet.command()(revoke)


@fleet.command()
def status(
    settings_path: SettingsPath = None,
    as_json: AsObject = False,
) -> None:
    """Show each kiosk's story and sensors, when it was last seen, and if it has the last push."""
    from kiosk.cli.fleet.status import as_record, print_status
    from kiosk.fleet.push.model import read_rollout
    from kiosk.fleet.status import sightings

    async def look(gallery: Connection, shelf: PushStore) -> tuple[Rollout, list[Sighting]]:
        return (await read_rollout(shelf))[0], await sightings(gallery)

    rollout, kiosks = _at_the_server(settings_or_exit(settings_path), look)
    if as_json:
        typer.echo(json.dumps(as_record(rollout, kiosks)))
    else:
        print_status(rollout, kiosks)


@fleet.command()
def push(
    story: StoryPath,
    sheet: Annotated[
        Path | None,
        typer.Option(
            "--bindings", metavar="FILE.csv", help="In place of the bindings pushed before."
        ),
    ] = None,
    beside: Beside = None,
    settings_path: SettingsPath = None,
) -> None:
    """Check a story, and send it to every kiosk."""
    from functools import partial

    from kiosk.fleet.push import send
    from kiosk.fleet.push.archive import packed
    from kiosk.health.doctor import supplied_by
    from kiosk.site.bindings import BindingError
    from kiosk.site.installs import InstallError
    from kiosk.text import counted

    settings = _staff_settings(settings_path)
    content, kinds = read_or_exit(sheet) if sheet else None, supplied_by(settings)
    try:
        with packed(story, content, kinds) as parcel:
            rollout, changes = _at_the_server(
                settings, partial(send.push, parcel=parcel, beside=beside)
            )
    except InstallError as error:
        give_up(str(error))
    except BindingError as error:
        refuse_rows(sheet or story, error, "Nothing was pushed.")
    for line in (*parcel.left_out, *(f"Warning: {each}" for each in parcel.warnings), *changes):
        say(line)
    if parcel.bindings is not None:
        bound = counted(len(parcel.bindings), "binding")
    else:
        is_bound = rollout.current and rollout.current.bindings
        bound = "the bindings pushed before" if is_bound else "no bindings"
    say(f"Pushed {rollout.title} with {bound}. To go back: wayside fleet rollback")
    say(_WHEN)


@fleet.command()
def rollback(settings_path: SettingsPath = None) -> None:
    """Take the last push back, with its bindings. Run it again to go forward."""
    from kiosk.fleet.push.send import roll_back

    rollout = _at_the_server(_staff_settings(settings_path), roll_back)
    say(f"Went {'back' if rollout.rolled_back else 'forward'} to {rollout.title}.")
    say(_WHEN)


@fleet.command()
def forget(
    name: Annotated[str, typer.Argument(metavar="KIOSK", help="Its name, as the status has it.")],
    settings_path: SettingsPath = None,
) -> None:
    """Take a retired kiosk off the status. Its visits stay in the reports."""
    from kiosk.fleet import status as presence

    async def strike_off(gallery: Connection, _: PushStore) -> list[Sighting]:
        kiosks = await presence.sightings(gallery)
        if any(each.name == name for each in kiosks):
            await presence.forget(gallery, name)
        return kiosks

    kiosks = {
        each.name: each for each in _at_the_server(_staff_settings(settings_path), strike_off)
    }
    if name not in kiosks:
        give_up(f"There is no kiosk {name}. The server knows: {', '.join(kiosks) or 'none'}")
    again = " If it is still on, it will be listed again." if kiosks[name].is_online else ""
    say(f"Forgot {name}. Its visits stay in the reports.{again}")


@fleet.command()
def report(output: Output, days: Days = None, settings_path: SettingsPath = None) -> None:
    """Write the visits to all kiosks as a web page or a spreadsheet."""
    from datetime import date

    from kiosk.cli.fleet.status import ago
    from kiosk.fleet.reports import books
    from kiosk.fleet.status import sightings
    from kiosk.reports.fleet import FORMATS, joined
    from kiosk.reports.visits import summarise
    from kiosk.site.journal import store

    async def gather(
        gallery: Connection, _: PushStore
    ) -> tuple[list[Sighting], dict[str, JournalData], int]:
        return await sightings(gallery), *await books(gallery)

    make, today = maker_or_exit(FORMATS, output), date.today()
    kiosks, found, unread = _at_the_server(settings_or_exit(settings_path), gather)
    found = {each.name: store.JournalData() for each in kiosks} | found
    if not any(book.entries for book in found.values()):
        refuse_to_empty(output, "The server has no visits")
    write_report(output, make(found, today, days), summarise(joined(found), today, days))
    for each in kiosks:
        if not each.is_online:
            late = f"{each.name} was last seen {ago(each.seconds_ago)}. It may have more visits."
            say(late, err=True)
    if unread:
        typer.echo("Some counts are left out. They may be from a newer Wayside.", err=True)


def _staff_settings(path: Path | None) -> Settings:
    """The server would refuse too, but without saying why."""
    from kiosk.fleet.names import STAFF
    from kiosk.fleet.setup.folder import FOR_STAFF

    settings = settings_or_exit(path)
    if settings.fleet.user not in (None, STAFF):
        give_up(f"Only staff may do that. Give --settings the {FOR_STAFF} that set-up wrote.")
    return settings


def _at_the_server(
    settings: Settings, work: Callable[[Connection, PushStore], Awaitable[Result]]
) -> Result:
    import asyncio

    from nats.js.errors import APIError

    from kiosk.fleet.connection import OUTAGE, Connection, UnreachableError
    from kiosk.fleet.push.store import PushStore
    from kiosk.site.installs import InstallError

    async def connected() -> Result:
        async with Connection(settings.fleet) as gallery, PushStore(settings.fleet) as shelf:
            await gallery.reach()
            await shelf.reach()
            await gallery.secure_buckets()
            return await work(gallery, shelf)

    server = f"The server at {settings.fleet.server}"
    try:
        return asyncio.run(connected())
    except (UnreachableError, InstallError) as error:
        give_up(str(error))
    except APIError as error:
        give_up(f"{server} could not do that: {error.description or 'it has no JetStream'}.")
    except OUTAGE:
        give_up(f"{server} stopped answering. To see how things stand: wayside fleet status")
