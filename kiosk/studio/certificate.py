"""The certificate that a kiosk makes for its Studio."""

import ssl
from hashlib import sha256
from pathlib import Path

from kiosk.fleet.setup.certificates import new_authority, new_server_certificate
from kiosk.storage.files import write_atomically


def certificate_for(host: str, folder: Path) -> Path:
    """A file with a certificate and its key. It is kept, so that a browser asks only once."""
    if not (path := folder / f"{host}.pem").exists():
        made = new_server_certificate(new_authority(), host)
        write_atomically(path, (made.certificate + made.key).encode())
    return path


def fingerprint_of(path: Path) -> str:
    """Its SHA-256 hash, written as a browser shows it."""
    certificate = "".join(path.read_text().partition(ssl.PEM_FOOTER)[:2])
    return sha256(ssl.PEM_cert_to_DER_cert(certificate)).digest().hex(" ").upper()
