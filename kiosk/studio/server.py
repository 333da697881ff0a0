"""Serves the Studio on sockets that are already bound."""

import asyncio
import io
import shutil
import socket
import tempfile
from collections.abc import AsyncIterator, Callable, Coroutine, Iterator, Sequence
from contextlib import asynccontextmanager, contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any

import uvicorn
from fastapi import FastAPI, HTTPException
from fastapi.responses import FileResponse, Response
from fastapi.staticfiles import StaticFiles
from nicegui import ui

from kiosk.authoring.exhibit.media import ASSET_NAME
from kiosk.package.pictures import open_picture
from kiosk.storage.files import marked_running
from kiosk.studio.guard import STATIC, Pairing, RequestGuard
from kiosk.studio.pages import add_pages
from kiosk.studio.session import StudioSession
from kiosk.studio.workspace import Workspace

_THUMBNAIL_SIDE = 360
_RECONNECT_SECONDS = 120
"""A phone drops its connection while its owner chooses a photograph."""


@contextmanager
def holding(workspace: Workspace) -> Iterator[None]:
    """Opens a workspace for this Studio alone. Raises `AlreadyRunningError` or `OSError`."""
    with marked_running(workspace.home):
        workspace.open()
        # Uploads wait in temporary files, and a kiosk's usual place for those is in memory.
        tempfile.tempdir = str(workspace.scratch)
        yield
        shutil.rmtree(workspace.scratch, ignore_errors=True)


def serve(
    session: StudioSession,
    sockets: Sequence[socket.socket],
    origins: Sequence[str],
    meanwhile: Callable[[uvicorn.Server], Coroutine[Any, Any, None]],
    *,
    pairing: Pairing | None = None,
    certificate: Path | None = None,
) -> None:
    """Returns after a signal, or once `meanwhile` has told the server to exit."""

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        jobs = [asyncio.create_task(job) for job in (session.build_when_still(), meanwhile(server))]
        yield
        for job in jobs:
            job.cancel()
        await asyncio.to_thread(session.trial.end)
        await session.build_changed()

    app = FastAPI(lifespan=lifespan, openapi_url=None)
    app.mount("/static", StaticFiles(directory=STATIC))
    _add_media(app, session.workspace)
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


def _add_media(app: FastAPI, workspace: Workspace) -> None:
    @app.get("/media/{key}/{name:path}")
    def media(key: str, name: str, small: bool = False) -> Response:
        draft = workspace.drafts.get(key)
        if not (draft and ASSET_NAME.fullmatch(name) and (path := draft.folder / name).is_file()):
            raise HTTPException(404)
        # Its name is a hash, so it never changes. It is someone's file, so it may run nothing.
        headers = {"cache-control": "private, max-age=86400", "content-disposition": "attachment"}
        if small:
            return Response(_thumbnail(path), media_type="image/webp", headers=headers)
        return FileResponse(path, headers=headers)


@lru_cache(maxsize=600)
def _thumbnail(path: Path) -> bytes:
    picture = open_picture(io.BytesIO(path.read_bytes()), _THUMBNAIL_SIDE)
    picture.save(encoded := io.BytesIO(), "WEBP", method=0)
    return encoded.getvalue()
