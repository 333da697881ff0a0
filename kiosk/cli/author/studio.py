"""`wayside studio`: the editor, in a browser on this computer."""

import asyncio
import socket
import webbrowser
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from kiosk.authoring.exhibit.model import RECORD
from kiosk.cli.open_installs import installs_or_exit
from kiosk.cli.options import DataPath, SettingsPath
from kiosk.cli.output import give_up, print_line
from kiosk.package.files import is_hidden
from kiosk.site.stories.library import is_story_folder
from kiosk.storage.files import AlreadyRunningError, in_words

_LOOPBACK = "127.0.0.1"


def studio(
    folder: Annotated[
        Path | None,
        typer.Argument(
            metavar="FOLDER",
            help="A story's folder, or a new one. Default: drafts in the kiosk's data folder.",
        ),
    ] = None,
    port: Annotated[
        int, typer.Option(min=0, max=65535, metavar="N", help="Default: any free one.")
    ] = 0,
    browser: Annotated[bool, typer.Option(help="Open it in the browser.")] = True,
    settings_path: SettingsPath = None,
    data: DataPath = None,
) -> None:
    if folder:
        _check(folder)
    with installs_or_exit(settings_path, data, "create") as (installs, _):
        from kiosk.studio.server import serve
        from kiosk.studio.session import StudioSession
        from kiosk.studio.trials import WindowTrial
        from kiosk.studio.workspace import Workspace

        workspace = Workspace(installs, folder.absolute() if folder else None)
        try:
            with (
                socket.create_server((_LOOPBACK, port)) as listener,
                workspace.opened(),
                suppress(KeyboardInterrupt),
            ):
                port = listener.getsockname()[1]
                origins = [f"http://{host}:{port}" for host in (_LOOPBACK, "localhost")]
                session = StudioSession(workspace, WindowTrial(workspace), is_at_desk=True)
                serve(session, [listener], origins, lambda _: _announce(origins[0], browser))
        except AlreadyRunningError:
            give_up("A Studio is already open on these drafts. Use that one, or stop it first.")
        except OSError as error:
            give_up(f"The Studio cannot start: {in_words(error)}.")


def _check(folder: Path) -> None:
    if folder.is_file():
        give_up(f"{folder} is a file. Name a story's folder, or a new one.")
    is_story = (folder / RECORD).exists() or is_story_folder(folder)
    if not is_story and any(not is_hidden(path.name) for path in folder.glob("*")):
        give_up(f"{folder} holds no story, and is not empty. Name a story's folder, or a new one.")


async def _announce(address: str, browser: bool) -> None:
    print_line(f"The Studio is at {address}/")
    print_line("Every change is saved as you make it. Press Ctrl-C to stop.")
    if browser:
        await asyncio.to_thread(webbrowser.open, address)
