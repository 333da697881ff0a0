"""`wayside fleet setup`: the server's settings, its unit, and everyone's credentials."""

from pathlib import Path
from shlex import quote
from typing import Annotated

import typer

from kiosk.cli.output import cannot_write, give_up, printable


def setup(
    folder: Annotated[Path, typer.Option(metavar="DIR", help="Where the files go.")] = Path(
        "/etc/wayside-server"
    ),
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
        int | None, typer.Option(min=1, max=65535, help="For props. At first: 1883.")
    ] = None,
    renew: Annotated[
        list[str] | None,
        typer.Option(metavar="USER", help="Make a new password for kiosk, prop or staff."),
    ] = None,
) -> None:
    """Write the server's settings and unit, with passwords. Run again, it keeps what it has."""
    from kiosk.fleet import setup as files

    place = {"listen": listen, "port": port, "mqtt_port": mqtt_port}
    named = {key: each for key, each in place.items() if each is not None}
    try:
        written = files.set_up(folder, named, address, renew or ())
    except files.SetupError as error:
        give_up(str(error))
    except PermissionError:
        give_up(f"{folder} cannot be written. Use sudo, or name another with --folder.")
    except OSError as error:
        cannot_write(folder, error)

    def path(name: str) -> str:
        return printable(quote(str(folder.absolute() / name)))

    at, new = written.place, ", ".join(written.new_passwords)
    install = "" if files.find_program() else "     sudo apt install nats-server\n"
    typer.echo(f"""\
The server will listen on {at.listen}: port {at.port} for kiosks, and {at.mqtt_port} for props.
{f"New passwords: {new}." if new else "The passwords are as they were."}

1. Start it, in place of the one that comes with the package:
{install}\
     sudo systemctl disable --now nats-server
     sudo systemctl enable {path(files.UNIT)}
     sudo systemctl restart wayside-server
2. Paste {path(files.FOR_KIOSKS)} at the end of each kiosk's
   /etc/wayside/settings.toml, with a name for that kiosk. Then, there:
     sudo chown root:wayside /etc/wayside/settings.toml
     sudo chmod 640 /etc/wayside/settings.toml
     sudo systemctl restart wayside
3. Give each prop what is in {path(files.FOR_PROPS)}
4. See the kiosks, and push stories, with the staff's file. Keep it off the kiosks.
     sudo wayside fleet status --settings {path(files.FOR_STAFF)}

Nothing on the network is encrypted, not even the passwords.
Keep the kiosks and props on a network that visitors cannot join.""")
