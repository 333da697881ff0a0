"""`wayside fleet`: several kiosks, and the server that they meet on."""

import asyncio
import json
from collections.abc import Awaitable, Callable
from datetime import date
from functools import partial
from pathlib import Path
from typing import Annotated, TypeVar

import typer
from nats.js.errors import APIError

from kiosk.cli.admin.report import Days, Output, maker_or_exit, write_report
from kiosk.cli.fleet.setup import add, revoke, setup
from kiosk.cli.fleet.status import ago, as_record, print_status
from kiosk.cli.loading import StoryPath, read_or_exit, refuse_rows
from kiosk.cli.open_installs import Beside
from kiosk.cli.options import SettingsPath, settings_or_exit
from kiosk.cli.output import AsObject, give_up, print_line
from kiosk.fleet import status as fleet_status
from kiosk.fleet.connection import OUTAGE, Connection, UnreachableError
from kiosk.fleet.names import STAFF
from kiosk.fleet.push import send
from kiosk.fleet.push.archive import packed
from kiosk.fleet.push.send import roll_back
from kiosk.fleet.push.store import PushState, PushStore, read_push_state
from kiosk.fleet.reports import read_journals
from kiosk.fleet.setup.folder import FOR_STAFF
from kiosk.fleet.status import Sighting, sightings
from kiosk.health.doctor import supplied_by
from kiosk.reports.fleet import FORMATS, joined
from kiosk.reports.visits import summarise
from kiosk.site.bindings import BindingError
from kiosk.site.installs import InstallError
from kiosk.site.journal import store
from kiosk.site.journal.store import JournalData
from kiosk.site.settings import Settings
from kiosk.site.wall_clock import use_time_zone
from kiosk.text import counted

Result = TypeVar("Result")

_WHEN = "Each kiosk switches between visitors, or when it is next on. See: wayside fleet status"

fleet = typer.Typer(no_args_is_help=True)
fleet.command()(setup)
fleet.command()(add)
fleet.command()(revoke)


@fleet.command()
def status(
    settings_path: SettingsPath = None,
    as_json: AsObject = False,
) -> None:
    """Show each kiosk's story and sensors, when it was last seen, and if it has the last push."""

    async def look(
        connection: Connection, push_store: PushStore
    ) -> tuple[PushState, list[Sighting]]:
        return (await read_push_state(push_store))[0], await sightings(connection)

    push_state, kiosks = _with_server(settings_or_exit(settings_path), look)
    if as_json:
        typer.echo(json.dumps(as_record(push_state, kiosks)))
    else:
        print_status(push_state, kiosks)


@fleet.command()
def push(
    story: StoryPath,
    csv: Annotated[
        Path | None,
        typer.Option(
            "--bindings", metavar="FILE.csv", help="In place of the bindings pushed before."
        ),
    ] = None,
    beside: Beside = None,
    settings_path: SettingsPath = None,
) -> None:
    """Check a story, and send it to every kiosk."""
    settings = _staff_settings(settings_path)
    content, kinds = read_or_exit(csv) if csv else None, supplied_by(settings)
    try:
        with packed(story, content, kinds) as archive:
            push_state, changes = _with_server(
                settings, partial(send.push, archive=archive, beside=beside)
            )
    except InstallError as error:
        give_up(str(error))
    except BindingError as error:
        refuse_rows(csv or story, error, "Nothing was pushed.")
    for line in (*archive.left_out, *(f"Warning: {each}" for each in archive.warnings), *changes):
        print_line(line)
    if archive.bindings is not None:
        bound = counted(len(archive.bindings), "binding")
    else:
        is_bound = push_state.current and push_state.current.bindings
        bound = "the bindings pushed before" if is_bound else "no bindings"
    print_line(f"Pushed {push_state.title} with {bound}. To go back: wayside fleet rollback")
    print_line(_WHEN)


@fleet.command()
def rollback(settings_path: SettingsPath = None) -> None:
    """Take the last push back, with its bindings. Run it again to go forward."""
    push_state = _with_server(_staff_settings(settings_path), roll_back)
    print_line(f"Went {'back' if push_state.rolled_back else 'forward'} to {push_state.title}.")
    print_line(_WHEN)


@fleet.command()
def forget(
    name: Annotated[str, typer.Argument(metavar="KIOSK", help="Its name, as the status has it.")],
    settings_path: SettingsPath = None,
) -> None:
    """Take a retired kiosk off the status. Its visits stay in the reports."""

    async def remove(connection: Connection, _: PushStore) -> list[Sighting]:
        kiosks = await fleet_status.sightings(connection)
        if any(each.name == name for each in kiosks):
            await fleet_status.forget(connection, name)
        return kiosks

    kiosks = {each.name: each for each in _with_server(_staff_settings(settings_path), remove)}
    if name not in kiosks:
        give_up(f"There is no kiosk {name}. The server knows: {', '.join(kiosks) or 'none'}")
    again = " If it is still on, it will be listed again." if kiosks[name].is_online else ""
    print_line(f"Forgot {name}. Its visits stay in the reports.{again}")


@fleet.command()
def report(output: Output, days: Days = None, settings_path: SettingsPath = None) -> None:
    """Write the visits to all kiosks as a web page or a spreadsheet."""

    async def gather(
        connection: Connection, _: PushStore
    ) -> tuple[list[Sighting], dict[str, JournalData], int]:
        return await sightings(connection), *await read_journals(connection)

    make, settings = maker_or_exit(FORMATS, output), settings_or_exit(settings_path)
    use_time_zone(settings)
    (kiosks, found, unread), today = _with_server(settings, gather), date.today()
    found = {each.name: store.JournalData() for each in kiosks} | found
    write_report(output, make(found, today, days), summarise(joined(found), today, days))
    for each in kiosks:
        if not each.is_online:
            late = f"{each.name} was last seen {ago(each.seconds_ago)}. It may have more visits."
            print_line(late, err=True)
    if unread:
        typer.echo("Some counts are left out. They may be from a newer Wayside.", err=True)


def _staff_settings(path: Path | None) -> Settings:
    """Loads settings that have staff's login. The server would refuse others with no reason."""
    settings = settings_or_exit(path)
    if settings.fleet.user not in (None, STAFF):
        give_up(f"Only staff may do that. Give --settings the {FOR_STAFF} that set-up wrote.")
    return settings


def _with_server(
    settings: Settings, work: Callable[[Connection, PushStore], Awaitable[Result]]
) -> Result:

    async def connected() -> Result:
        async with (
            Connection(settings.fleet) as connection,
            PushStore(settings.fleet) as push_store,
        ):
            await connection.reach()
            await push_store.reach()
            await connection.secure_buckets()
            return await work(connection, push_store)

    server = f"The server at {settings.fleet.server}"
    try:
        return asyncio.run(connected())
    except (UnreachableError, InstallError) as error:
        give_up(str(error))
    except APIError as error:
        give_up(f"{server} could not do that: {error.description or 'it has no JetStream'}.")
    except OUTAGE:
        give_up(f"{server} stopped answering. To see how things stand: wayside fleet status")
