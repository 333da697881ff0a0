"""Serves a draft's pictures, sound and film to the Studio's pages."""

import io
from functools import lru_cache
from pathlib import Path

from fastapi import FastAPI, HTTPException
from fastapi.responses import FileResponse, Response

from kiosk.authoring.exhibit.media import ASSET_NAME
from kiosk.package.errors import MediaError
from kiosk.package.pictures import open_picture
from kiosk.studio.workspace import Workspace

_THUMBNAIL_SIDE = 360
# A file's name is a hash, so it never changes. It came from an upload, so it may run nothing.
_HEADERS = {"cache-control": "private, max-age=86400", "content-disposition": "attachment"}


def add_media_route(app: FastAPI, workspace: Workspace) -> None:
    @app.get("/media/{number}/{name:path}")
    def media(number: str, name: str, small: bool = False) -> Response:
        draft = workspace.drafts.get(number)
        if not (draft and ASSET_NAME.fullmatch(name) and (path := draft.folder / name).is_file()):
            raise HTTPException(404)
        if not small:
            return FileResponse(path, headers=_HEADERS)
        try:
            return Response(_thumbnail(path), media_type="image/webp", headers=_HEADERS)
        except MediaError:
            raise HTTPException(404) from None


@lru_cache(maxsize=600)
def _thumbnail(path: Path) -> bytes:
    picture = open_picture(io.BytesIO(path.read_bytes()), _THUMBNAIL_SIDE)
    picture.save(encoded := io.BytesIO(), "WEBP", method=0)
    return encoded.getvalue()
