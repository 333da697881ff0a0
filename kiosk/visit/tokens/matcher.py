"""Tells a visitor's token from a story's own codes, and hides what it says."""

import hashlib
import hmac
import logging
import secrets
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property

from hardware.events import TriggerEvent
from hardware.nfc.tags import is_random_uid
from kiosk.engine.bindings import NO_BINDINGS, Bindings
from kiosk.rea.labels import long_code, survey
from kiosk.rea.patterns.pattern import compile_pattern, folded
from kiosk.site.data import KioskData
from kiosk.site.settings.model import token_patterns
from kiosk.site.stories.library import Edition
from kiosk.storage.files import write_atomically

SECRET_FILE = "tokens.key"

Code = tuple[str, str]
"""A kind and a value."""

log = logging.getLogger(__name__)


class TokenMatcher:
    def __init__(self, kiosk: KioskData) -> None:
        self._kiosk = kiosk
        self._labels: dict[Edition, set[Code]] = {}
        self._bindings: Sequence[Bindings] = ()
        self._own: set[Code] = set()

    def token_in(self, event: TriggerEvent) -> str | None:
        """The token that an input is, if any, from any thread. A tag is known by its UID."""
        pattern, text = token_patterns(self._kiosk.settings).get(event.kind), event.value.strip()
        if not pattern or not compile_pattern(f"^(?:{pattern})$").search(text):
            return None
        kind, name = _plain(event.kind, str(event.details.get("uid", text)))
        is_bound = any(each.find(kind, text, event.details) for each in self._bindings)
        if not name or is_bound or self._own & {(kind, name), _plain(kind, text)}:
            return None
        with suppress(ValueError):
            if kind == "nfc" and is_random_uid(bytes.fromhex(name)):
                return None
        return f"{kind} {name}"

    def learn_own_codes(self) -> None:
        """Learns the labels' and bindings' codes, which are no tokens. It can block for seconds."""
        editions = self._kiosk.live_library.library.editions
        self._bindings = [self._kiosk.bindings.of(each.story) for each in editions]
        self._labels = {
            each: self._labels[each] if each in self._labels else _on_labels(each)
            for each in editions
        }
        typed = {("scan", each.code) for bound in self._bindings for each in bound if each.code}
        typed |= {("scan", each.code) for bound in self._bindings for each in bound.kept}
        self._own = typed.union(*self._labels.values())

    def key_of(self, token: str) -> str:
        """Hashes a token, slowly on purpose, in case the secret is taken along with the store."""
        fleet = self._kiosk.settings.fleet
        secret = fleet.secret.encode() if fleet.server or fleet.secret else self._own_secret
        keyed = hmac.digest(secret, token.encode(errors="replace"), "sha256")
        return hashlib.scrypt(keyed, salt=b"wayside token", n=2**13, r=8, p=1, dklen=16).hex()

    @cached_property
    def _own_secret(self) -> bytes:
        """The secret of a kiosk with no fleet. It lies outside the database and its copies."""
        path = self._kiosk.folder / SECRET_FILE
        with suppress(OSError):
            if secret := path.read_bytes():
                return secret
        secret = secrets.token_bytes(32)
        try:
            write_atomically(path, secret)
            path.chmod(0o600)
        except OSError as error:
            log.warning("Tokens will not survive a restart: %s", error)
        return secret


def _on_labels(edition: Edition) -> set[Code]:
    codes = survey(edition.story.program).codes
    digits = {*codes.values(), *(long_code(value) for _, value in codes)}
    return {_plain(*code) for code in codes} | {("scan", each) for each in digits}


def _plain(kind: str, value: str) -> Code:
    return kind, folded(NO_BINDINGS.key(kind, value)[1])
