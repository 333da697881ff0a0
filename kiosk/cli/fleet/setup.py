"""`wayside fleet setup`, `add` and `revoke`: the server's files, and who may log in."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from shlex import quote
from typing import Annotated

import typer

from kiosk.cli.output import cannot_write, give_up, printable
from kiosk.fleet.setup import folder as files
from kiosk.fleet.setup.files import AUTHORITY
from kiosk.fleet.setup.folder import SetupError

USUAL_FOLDER = Path("/etc/wayside-server")
ServerFolder = Annotated[Path, typer.Option(metavar="DIR", help="Where the server's files are.")]

_UPGRADED = """\
The server now uses TLS, and the login that all kiosks shared is gone. Pushes, tokens and counts
stay. Add each kiosk by the name that it has now, and replace its [fleet] table.
"""
_PLAIN = """

Props speak plain MQTT, so anyone on the network can read their password, and work the cards that
props can. To undo that: wayside fleet setup --no-plain-mqtt"""
_NOT_RELOADED = "once the server has reloaded its settings: sudo systemctl reload wayside-server"


def setup(
    folder: ServerFolder = USUAL_FOLDER,
    listen: Annotated[
        str | None, typer.Option(metavar="IP", help="Where it listens. At first: 0.0.0.0.")
    ] = None,
    address: Annotated[
        str | None,
        typer.Option(metavar="HOST", help="How kiosks find it. At first: this computer's name."),
    ] = None,
    port: Annotated[
        int | None, typer.Option(min=1, max=65535, help="For kiosks. At first: 4222.")
    ] = None,
    mqtt_port: Annotated[
        int | None,
        typer.Option(min=1, max=65535, help="For props. At first: 8883, or 1883 if plain."),
    ] = None,
    plain_mqtt: Annotated[
        bool | None,
        typer.Option("--plain-mqtt/--no-plain-mqtt", help="Turn TLS off for all props, or on."),
    ] = None,
    renew: Annotated[
        list[str] | None,
        typer.Option(metavar="USER", help="Make a new password for staff, prop, or every kiosk."),
    ] = None,
) -> None:
    """Write the server's settings, certificates and passwords. Run again, it keeps what it has."""
    place = {"listen": listen, "port": port, "mqtt_port": mqtt_port, "plain_mqtt": plain_mqtt}
    named = {key: each for key, each in place.items() if each is not None}
    with _or_exit(folder):
        written = files.set_up(folder, named, address, renew or ())

    at, new = written.place, ", ".join(written.new_passwords)
    install = "" if files.find_program() else "     sudo apt install nats-server\n"
    elsewhere = "" if folder == USUAL_FOLDER else f" --folder {_path(folder)}"
    authority = "" if at.plain_mqtt else f" and {_path(folder / AUTHORITY)}"
    typer.echo(f"""\
The server will listen on {at.listen}: port {at.port} for kiosks, and {at.props_port} for props.
{f"New passwords: {new}." if new else "The passwords are as they were."}
{_UPGRADED if written.is_upgrade else ""}
1. Start it, in place of the one that comes with the package:
{install}\
     sudo systemctl disable --now nats-server
     sudo systemctl enable {_path(folder / files.UNIT)}
     sudo systemctl restart wayside-server
2. Give each kiosk a name and a login of its own:
     sudo wayside fleet add great-hall shop{elsewhere}
3. Give each prop what is in {_path(folder / files.FOR_PROPS)}{authority}
4. See the kiosks, and push stories, with the staff's file. Keep it off the kiosks.
     sudo wayside fleet status --settings {_path(folder / files.FOR_STAFF)}\
{_PLAIN if at.plain_mqtt else ""}""")


def add(
    kiosks: Annotated[list[str], typer.Argument(metavar="KIOSK...", help="A name for each.")],
    folder: ServerFolder = USUAL_FOLDER,
) -> None:
    """Give a kiosk a login of its own. Run it on the server."""
    with _or_exit(folder):
        files.add_kiosks(folder, kiosks)
    paths = "\n".join(f"     {_path(folder / files.kiosk_file(name))}" for name in kiosks)
    typer.echo(f"""\
1. Paste each kiosk's file at the end of its /etc/wayside/settings.toml, in place of any [fleet]:
{paths}
2. Then, on that kiosk:
     sudo chown root:wayside /etc/wayside/settings.toml
     sudo chmod 640 /etc/wayside/settings.toml
     sudo systemctl restart wayside""")
    if not files.reload_server(folder):
        typer.echo(f"A new login works {_NOT_RELOADED}")


def revoke(
    name: Annotated[str, typer.Argument(metavar="KIOSK", help="Its name, as the status has it.")],
    folder: ServerFolder = USUAL_FOLDER,
) -> None:
    """Shut out one kiosk that is lost or stolen. Run it on the server."""
    with _or_exit(folder):
        files.revoke_kiosk(folder, name)
    if files.reload_server(folder):
        typer.echo(f"{name} is shut out. Its visits stay in the reports.")
    else:
        typer.echo(f"{name} will be shut out only {_NOT_RELOADED}")


@contextmanager
def _or_exit(folder: Path) -> Iterator[None]:
    try:
        yield
    except SetupError as error:
        give_up(str(error))
    except PermissionError:
        give_up(f"{folder} cannot be written. Use sudo, or name another with --folder.")
    except OSError as error:
        cannot_write(folder, error)


def _path(path: Path) -> str:
    return printable(quote(str(path.absolute())))
