"""Serves the Studio on sockets that are already bound."""

import asyncio
import socket
import tempfile
from collections.abc import AsyncIterator, Callable, Coroutine, Sequence
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

import uvicorn
from fastapi import FastAPI
from fastapi.staticfiles import StaticFiles
from nicegui import ui

from kiosk.studio.guard import RequestGuard
from kiosk.studio.media import add_media_route
from kiosk.studio.pages import add_pages
from kiosk.studio.pages.widgets import STATIC
from kiosk.studio.pairing import Pairing
from kiosk.studio.session import StudioSession

_RECONNECT_SECONDS = 120
"""A phone drops its connection while its owner chooses a photograph."""


def serve(
    session: StudioSession,
    sockets: Sequence[socket.socket],
    origins: Sequence[str],
    while_serving: Callable[[uvicorn.Server], Coroutine[Any, Any, None]],
    *,
    pairing: Pairing | None = None,
    certificate: Path | None = None,
) -> None:
    """Serves until a signal comes, or until `while_serving` tells the server to exit."""
    # Uploads wait in temporary files, and a kiosk's usual place for those is in memory.
    tempfile.tempdir = str(session.workspace.scratch)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        jobs = [*map(asyncio.create_task, (session.build_when_idle(), while_serving(server)))]
        yield
        for job in jobs:
            job.cancel()
        await asyncio.to_thread(session.trial.end)
        await session.build_changed()

    app = FastAPI(lifespan=lifespan, openapi_url=None)
    app.mount("/static", StaticFiles(directory=STATIC))
    add_media_route(app, session.workspace)
    add_pages(session)
    ui.run_with(
        app,
        title="Wayside Studio",
        favicon=STATIC / "icon.svg",
        language="en-US",
        tailwind=False,
        binding_refresh_interval=None,
        reconnect_timeout=_RECONNECT_SECONDS,
        gzip_middleware_factory=None,
        show_welcome_message=False,
    )
    config = uvicorn.Config(
        RequestGuard(app, origins, pairing),
        loop="asyncio",
        log_level="warning",
        proxy_headers=False,
        server_header=False,
        ssl_certfile=certificate,
        timeout_graceful_shutdown=2,
    )
    server = uvicorn.Server(config)
    server.run(list(sockets))
