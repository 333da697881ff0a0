"""Decides which requests reach the Studio: none from another site, host or unpaired browser."""

from collections.abc import Collection
from contextlib import suppress

from starlette.datastructures import MutableHeaders
from starlette.requests import ClientDisconnect, HTTPConnection, Request
from starlette.responses import PlainTextResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from kiosk.package.limits import MAX_ASSET_BYTES
from kiosk.studio.pairing import Pairing

TILE_SERVER = "https://tile.openstreetmap.org"
UPLOAD_LIMIT = f"{MAX_ASSET_BYTES // 10**6} MB"

_OTHER_SITES = "cross-site", "same-site"
_FORM_BYTES = 4096
"""More than an upload's form adds to its file."""
_HEADERS = {
    # Vue compiles its templates in the page, so it needs inline scripts and eval.
    "content-security-policy": (
        "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:; "
        f"img-src 'self' data: blob: {TILE_SERVER}; frame-ancestors 'none'; form-action 'self'"
    ),
    "x-content-type-options": "nosniff",
    "cross-origin-resource-policy": "same-origin",
}


class RequestGuard:
    """The check before every route and the websocket. `origins` are the Studio's own addresses."""

    def __init__(self, app: ASGIApp, origins: Collection[str], pairing: Pairing | None) -> None:
        self.app, self._pairing = app, pairing
        self._origins = {origin.partition("//")[2]: origin for origin in origins}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        if scope["type"] == "lifespan":
            await self.app(scope, receive, send)
            return
        connection, pairing = HTTPConnection(scope), self._pairing
        is_admitted = not pairing or pairing.admits(connection)
        refusal = self._refusal_of(connection, is_admitted)
        if scope["type"] == "websocket" and (refusal or not is_admitted):
            await send({"type": "websocket.close"})
            return
        with suppress(ClientDisconnect):
            if pairing and not (is_admitted or refusal):
                refusal = await pairing.answer(Request(scope, receive))
            await (refusal or self.app)(scope, receive, send_with_headers)

    def _refusal_of(self, connection: HTTPConnection, is_admitted: bool) -> Response | None:
        headers, method = connection.headers, connection.scope.get("method")
        own, origin = self._origins.get(headers.get("host", "").lower()), headers.get("origin")
        is_reading = method in ("GET", "HEAD")
        if own and is_reading and not is_admitted:
            return None  # It gets only the pairing form, and a QR app may count as another site.
        is_own_page = origin == own if origin else is_reading
        if not (own and is_own_page) or headers.get("sec-fetch-site") in _OTHER_SITES:
            return PlainTextResponse("Open the Studio at the address that it gave you.", 403)
        if method and not is_reading:
            length = headers.get("content-length", "")
            if not length.isdecimal() or "transfer-encoding" in headers:
                return PlainTextResponse("An upload must give its length.", 411)
            if int(length) > MAX_ASSET_BYTES + _FORM_BYTES:
                return PlainTextResponse(f"The limit for a file is {UPLOAD_LIMIT}.", 413)
        return None
