"""Pairing: how one browser is admitted to a kiosk's Studio, by the code on the kiosk's screen."""

import secrets
from collections.abc import Callable
from pathlib import Path
from urllib.parse import parse_qs

from starlette.requests import HTTPConnection, Request
from starlette.responses import HTMLResponse, RedirectResponse, Response

MOST_WRONG_CODES = 5

_COOKIE = "__Host-studio"
_PAGE = Path(__file__).with_name("static") / "pair.html"
_MOST_FORM_BYTES = 4096


class Pairing:
    """A code that admits one browser, once. A few wrong tries spend it too."""

    def __init__(self, on_spent: Callable[[bool], None]) -> None:
        self.code = f"{secrets.randbelow(10**8):08}"
        self.is_paired = False
        self._token, self._tries, self._on_spent = secrets.token_urlsafe(), 0, on_spent

    def admits(self, connection: HTTPConnection) -> bool:
        cookie = connection.cookies.get(_COOKIE, "")
        return secrets.compare_digest(cookie.encode(), self._token.encode())

    async def answer(self, request: Request) -> Response:
        """Answers a browser that is not paired, whatever it has asked for."""
        typed = await _typed_code(request)
        if self._is_spent:
            return _page("spent")
        if not typed:
            return _page("new")
        self._tries += 1
        self.is_paired = secrets.compare_digest(typed.encode(), self.code.encode())
        if self._is_spent:
            self._on_spent(self.is_paired)
        if not self.is_paired:
            return _page("spent" if self._is_spent else "wrong")
        response = RedirectResponse("/", 303)
        response.set_cookie(_COOKIE, self._token, secure=True, httponly=True, samesite="strict")
        return response

    @property
    def _is_spent(self) -> bool:
        return self.is_paired or self._tries >= MOST_WRONG_CODES


async def _typed_code(request: Request) -> str:
    if request.method != "POST" or int(request.headers["content-length"]) > _MOST_FORM_BYTES:
        return ""
    form = parse_qs((await request.body()).decode("latin-1"))
    return "".join(form.get("code", [""])[0].split())


def _page(state: str) -> Response:
    return HTMLResponse(_PAGE.read_text("utf-8").replace("STATE", state), 403)
