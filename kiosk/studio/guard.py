"""Decides which requests reach the Studio: none from another site, host or unpaired browser."""

import secrets
from collections.abc import Callable, Collection
from pathlib import Path
from urllib.parse import parse_qs

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection, Request
from starlette.responses import HTMLResponse, PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from kiosk.package.limits import MAX_ASSET_BYTES

STATIC = Path(__file__).with_name("static")
TILE_SERVER = "https://tile.openstreetmap.org"
MOST_WRONG_CODES = 5

_COOKIE = "__Host-studio"
_FORM_BYTES = 4096
"""More than a form adds to its file, or the pairing form holds."""
_HEADERS = {
    # Vue compiles its templates in the page, so it needs inline scripts and eval.
    "content-security-policy": (
        "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:; "
        f"img-src 'self' data: blob: {TILE_SERVER}; frame-ancestors 'none'; form-action 'self'"
    ),
    "x-content-type-options": "nosniff",
    "cross-origin-resource-policy": "same-origin",
}


class Pairing:
    """A code that admits one browser, once. A few wrong tries spend it too."""

    def __init__(self, on_spent: Callable[[bool], None]) -> None:
        self.code = f"{secrets.randbelow(10**8):08}"
        self.is_paired = False
        self._token, self._tries, self._on_spent = secrets.token_urlsafe(), 0, on_spent

    @property
    def is_open(self) -> bool:
        return not self.is_paired and self._tries < MOST_WRONG_CODES

    def admits(self, connection: HTTPConnection) -> bool:
        return secrets.compare_digest(
            connection.cookies.get(_COOKIE, "").encode(), self._token.encode()
        )

    async def answer(self, request: Request) -> Response:
        """The answer to a browser that is not paired."""
        is_try = request.method == "POST" and int(request.headers["content-length"]) < _FORM_BYTES
        form = parse_qs((await request.body()).decode("latin-1")) if is_try else {}
        if not self.is_open:
            return _refusal(403, "The code has been used. Start the Studio again on the kiosk.")
        if typed := "".join(form.get("code", [""])[0].split()):
            self._tries += 1
            self.is_paired = secrets.compare_digest(typed.encode(), self.code.encode())
            if not self.is_open:
                self._on_spent(self.is_paired)
        if not self.is_paired:
            page = (STATIC / "pair.html").read_text("utf-8")
            return HTMLResponse(page.replace(" hidden>", ">") if typed else page, 403)
        response = RedirectResponse("/", 303)
        response.set_cookie(_COOKIE, self._token, secure=True, httponly=True, samesite="strict")
        return response


class RequestGuard:
    """Stands before every route and the websocket. `origins` are the Studio's own addresses."""

    def __init__(self, app: ASGIApp, origins: Collection[str], pairing: Pairing | None) -> None:
        self.app, self._pairing = app, pairing
        self._origins = {origin.partition("//")[2]: origin for origin in origins}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        if scope["type"] == "lifespan":
            return await self.app(scope, receive, send)
        connection = HTTPConnection(scope)
        refusal = self._refusal_of(connection)
        pairing = self._pairing if self._pairing and not self._pairing.admits(connection) else None
        if scope["type"] == "websocket" and (refusal or pairing):
            return await send({"type": "websocket.close"})
        if pairing and not refusal:
            refusal = await pairing.answer(Request(scope, receive))
        return await (refusal or self.app)(scope, receive, send_with_headers)

    def _refusal_of(self, connection: HTTPConnection) -> Response | None:
        headers, method = connection.headers, connection.scope.get("method")
        own, origin = self._origins.get(headers.get("host", "").lower()), headers.get("origin")
        is_reading = method in ("GET", "HEAD")
        is_foreign = headers.get("sec-fetch-site") in ("cross-site", "same-site")
        if own and is_reading and self._pairing and not self._pairing.admits(connection):
            return None  # It gets only the pairing form, and a QR app may count as another site.
        if not own or is_foreign or (origin != own and (origin or not is_reading)):
            return _refusal(403, "Open the Studio at the address that it gave you.")
        if method and not is_reading:
            length = headers.get("content-length", "")
            if not length.isdecimal() or "transfer-encoding" in headers:
                return _refusal(411, "An upload must give its length.")
            if int(length) > MAX_ASSET_BYTES + _FORM_BYTES:
                return _refusal(413, f"The limit for a file is {MAX_ASSET_BYTES // 10**6} MB.")
        return None


def _refusal(status: int, words: str) -> Response:
    return PlainTextResponse(words, status)
