"""The manifest's `integrity` hashes."""

import base64
import hashlib
import re
from collections.abc import Iterable, Mapping

from kiosk.package import files
from kiosk.package.errors import PackageError
from kiosk.package.files import Listing
from kiosk.package.limits import MAX_PACKAGE_BYTES


def check_integrity(listing: Listing, hashes: Mapping[str, str], manifest: str) -> None:
    for name, promised in hashes.items():
        if files.is_hidden(name):
            continue
        file = listing.find(name)
        if file is None:
            cause = f'"integrity" lists "{name}", which is missing'
            raise PackageError("pkg/integrity-mismatch", manifest, cause)
        if not _spells(promised, _digest(file.chunks(MAX_PACKAGE_BYTES))):
            cause = 'does not match its "integrity" hash in the manifest; it was changed or damaged'
            raise PackageError("pkg/integrity-mismatch", file.where, cause)


def hash_of(content: bytes) -> str:
    return f"sha256-{base64.b64encode(_digest([content])).decode()}"


def _digest(chunks: Iterable[bytes]) -> bytes:
    digest = hashlib.sha256()
    for chunk in chunks:
        digest.update(chunk)
    return digest.digest()


def _spells(promised: str, digest: bytes) -> bool:
    value = re.sub(r"(?i)^sha-?256[-:]\s*", "", promised).rstrip("=")
    encoded = (base64.b64encode(digest), base64.urlsafe_b64encode(digest))
    return value.lower() == digest.hex() or value in (e.decode().rstrip("=") for e in encoded)
