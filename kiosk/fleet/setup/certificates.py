"""The fleet's own certificate authority, and the server's certificate.

A Pi with no clock battery may think that it is 1970, and nobody is there to renew anything. So
each certificate is valid from 1970 and never expires.
"""

import ipaddress
import secrets
from collections.abc import Iterable
from datetime import UTC, datetime
from typing import cast

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID
from pydantic import BaseModel

from kiosk.fleet.names import SERVER_NAME

VALID_FROM = datetime(1970, 1, 1, tzinfo=UTC)
NO_EXPIRY = datetime(9999, 12, 31, 23, 59, 59, tzinfo=UTC)
"""The date that RFC 5280 gives this meaning."""


class Certified(BaseModel, frozen=True):
    """A certificate and its private key, both in PEM."""

    certificate: str
    key: str


def new_authority() -> Certified:
    key, name = _new_key(), _name(f"Wayside fleet {secrets.token_hex(4)}")
    draft = _draft(name, key, is_authority=True).issuer_name(name)
    return _in_pem(draft.sign(key, hashes.SHA256()), key)


def new_server_certificate(authority: Certified, host: str) -> Certified:
    """Issues one for `SERVER_NAME` (kiosks) and `host` (props). Raises `ValueError`."""
    issuer = x509.load_pem_x509_certificate(authority.certificate.encode())
    loaded = serialization.load_pem_private_key(authority.key.encode(), None)
    signer, key = cast("ec.EllipticCurvePrivateKey", loaded), _new_key()
    draft = (
        _draft(_name(SERVER_NAME), key, is_authority=False)
        .issuer_name(issuer.subject)
        .add_extension(x509.SubjectAlternativeName(_alternative_names(host)), critical=False)
        .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
        .add_extension(
            x509.AuthorityKeyIdentifier.from_issuer_public_key(signer.public_key()), critical=False
        )
    )
    return _in_pem(draft.sign(signer, hashes.SHA256()), key)


def _new_key() -> ec.EllipticCurvePrivateKey:
    """Makes a key on the curve that a prop's small TLS library is surest to have."""
    return ec.generate_private_key(ec.SECP256R1())


def _name(text: str) -> x509.Name:
    return x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, text)])


def _alternative_names(host: str) -> Iterable[x509.GeneralName]:
    try:
        return x509.DNSName(SERVER_NAME), x509.IPAddress(ipaddress.ip_address(host))
    except ValueError:
        return x509.DNSName(SERVER_NAME), x509.DNSName(host)


def _draft(
    subject: x509.Name, key: ec.EllipticCurvePrivateKey, *, is_authority: bool
) -> x509.CertificateBuilder:
    """Begins a certificate, with the extensions that strict X.509 checks ask for."""
    usage = x509.KeyUsage(
        digital_signature=not is_authority,
        content_commitment=False,
        key_encipherment=False,
        data_encipherment=False,
        key_agreement=False,
        key_cert_sign=is_authority,
        crl_sign=is_authority,
        encipher_only=False,
        decipher_only=False,
    )
    constraints = x509.BasicConstraints(is_authority, 0 if is_authority else None)
    return (
        x509.CertificateBuilder()
        .subject_name(subject)
        .public_key(key.public_key())
        .serial_number(x509.random_serial_number())
        .not_valid_before(VALID_FROM)
        .not_valid_after(NO_EXPIRY)
        .add_extension(constraints, critical=True)
        .add_extension(usage, critical=True)
        .add_extension(x509.SubjectKeyIdentifier.from_public_key(key.public_key()), critical=False)
    )


def _in_pem(certificate: x509.Certificate, key: ec.EllipticCurvePrivateKey) -> Certified:
    pem, form = serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8
    return Certified(
        certificate=certificate.public_bytes(pem).decode(),
        key=key.private_bytes(pem, form, serialization.NoEncryption()).decode(),
    )
