"""Reads `manifest.json`, as tools write it and as people type it, and checks its hashes."""

import base64
import hashlib
import json
import re
from collections.abc import Iterable, Iterator, Mapping
from decimal import Decimal
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ValidationError

from kiosk.diagnostics import Diagnostic, Severity
from kiosk.package import files
from kiosk.package.errors import PackageError, escaping
from kiosk.package.files import File, Listing
from kiosk.package.limits import MAX_PACKAGE_BYTES
from kiosk.package.text import read_text
from kiosk.package.translations import LANGUAGE_TAG, base_language
from kiosk.rea.source import Position, SourceFile
from kiosk.rea.syntax.expression_parser import DOMAINS, RESERVED
from kiosk.text import did_you_mean, json_advice, shortened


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


# These are no mistake, though a reading has no use for them. All but `exhibit` are Rea's own.
_UNUSED_KEYS = """
    $schema accessibility age allowed_urls assets author build content_warnings date
    description direction duration entry exhibit genre instruction license loading locked
    manifest offline preload preview rea reader readers season season_name sensors series
    series_name signature signed storage stories tags type
"""
_UNSUPPORTED_KEYS = "allowed_urls", "locked", "reader", "signature"
_EXPECTED = {"string_type": "text in quotes", "list_type": "a list", "dict_type": "an object"}


def _as_text(value: object) -> object:
    if isinstance(value, str):
        # A lone surrogate, which JSON can spell, could be neither printed nor stored.
        return value.encode(errors="replace").decode().strip()
    return str(value) if isinstance(value, Decimal) else value


def _as_path(value: object) -> object:
    path = value.get("file") if isinstance(value, dict) else value
    return _as_text(path) if isinstance(path, str) else path


def _as_list(value: object) -> object:
    return [value] if isinstance(value, str) else value


Text = Annotated[str, BeforeValidator(_as_text)]
Paths = Annotated[list[Annotated[str, BeforeValidator(_as_path)]], BeforeValidator(_as_list)]


class Manifest(BaseModel, frozen=True):
    """The keys of `manifest.json` that a kiosk uses."""

    id: Text = ""
    title: Text = ""
    version: Text = ""
    language: Text = ""
    intro: Text = ""
    cover: Text = ""
    domains: dict[str, Text] = {}
    parts: Paths = []
    decks: Paths = []
    integrity: dict[str, Text] = {}
    context: dict[str, Text] = {}
    solo_mode: Text = "all_roles"
    requires: Annotated[list[Text], BeforeValidator(_as_list)] = []
    extensions: Paths = []


def read_manifest(file: File, diagnostics: list[Diagnostic]) -> Manifest:
    """Reads a manifest, and adds to `diagnostics` whatever is odd but no reason to refuse."""
    source = read_text(file)
    data = _parse(source.text, file.where)
    # Versions come first: a newer manifest may give known keys other types.
    for key in ("rea", "manifest"):
        if _is_newer_minor(key, data.get(key, "1"), file.where):
            message = f'"{key}" is {data[key]}; features newer than 1.0 are skipped.'
            diagnostics.append(
                _diagnostic(source, key, "pkg/manifest-older-minor", "degraded", message)
            )

    manifest = _validate(data, file.where)
    for name in (*manifest.parts, *manifest.decks, *manifest.extensions, *manifest.integrity):
        if files.escapes(name):
            raise escaping(file.where, name)

    diagnostics += _unknown_keys(source, data, [*Manifest.model_fields, *_UNUSED_KEYS.split()])
    diagnostics += _unknown_keys(source, manifest.domains, list(DOMAINS))
    domains = {
        key: files.composed(name) for key, name in manifest.domains.items() if key in DOMAINS
    }
    _check_domains(domains, file.where)
    _check_language_keys(manifest, file.where)
    if manifest.language and not LANGUAGE_TAG.fullmatch(base_language(manifest.language)):
        message = f'"language" is "{shortened(manifest.language)}", which is not a language tag.'
        hint = 'Write a tag, such as "sk" for Slovak or "pt-BR" for Brazilian Portuguese.'
        diagnostics.append(
            _diagnostic(source, "language", "pkg/manifest-language", "warning", message, hint)
        )
    for key in filter(data.get, _UNSUPPORTED_KEYS):
        message = f'"{key}" is not supported by this reader.'
        diagnostics.append(
            _diagnostic(source, key, "meta/above-conformance-level", "degraded", message)
        )
    return manifest.model_copy(update={"domains": domains})


def _parse(text: str, where: str) -> dict[str, Any]:
    try:
        # Decimal keeps a number as it was typed: version 1.10 is not 1.1.
        data = json.loads(text, parse_float=Decimal, parse_int=Decimal, strict=False)
    except json.JSONDecodeError as error:
        problem = json_advice(error) or error.msg.removesuffix(" at").removesuffix(" starting")
        cause = f"is not valid JSON at line {error.lineno}, column {error.colno}: {problem}"
        raise PackageError("pkg/manifest-invalid-json", where, cause) from error
    except (RecursionError, ArithmeticError) as error:
        cause = "is not valid JSON: it is nested too deeply, or a number is too large"
        raise PackageError("pkg/manifest-invalid-json", where, cause) from error
    if not isinstance(data, dict):
        raise _schema_error(where, 'must be one JSON object, such as {"title": "…"}')
    return {key: value for key, value in data.items() if value not in (None, "")}


def _is_newer_minor(key: str, value: object, where: str) -> bool:
    version = re.fullmatch(r"[vV]?(\d{1,9})(?:\.(\d{1,9}))?(?:[-+.].*)?", str(value).strip())
    if not version:
        raise _schema_error(where, f'"{key}" must be a version, such as "1.0"')
    major, minor = int(version[1]), int(version[2] or 0)
    if major > 1:
        cause = f'needs "{key}" version {value}, and this Wayside reads version 1'
        raise PackageError("pkg/manifest-unsupported-version", where, cause)
    return (major, minor) > (1, 0)


def _validate(data: dict[str, Any], where: str) -> Manifest:
    try:
        return Manifest.model_validate({k: data[k] for k in Manifest.model_fields if k in data})
    except ValidationError as error:
        first = error.errors()[0]
        key, *within = first["loc"]
        if within and isinstance(within[0], int):
            cause = f'entry {within[0] + 1} of "{key}" must be a path, or {{"file": "a path"}}'
        else:
            subject = " in ".join(f'"{step}"' for step in reversed(first["loc"]))
            cause = f"{subject} must be {_EXPECTED.get(first['type'], 'valid text')}"
        raise _schema_error(where, cause) from error


def _check_domains(domains: dict[str, str], where: str) -> None:
    for domain, name in domains.items():
        taken = {*RESERVED, *DOMAINS, *(n for d, n in domains.items() if d != domain)}
        if not name.isidentifier():
            raise _schema_error(where, f'"domains" renames {domain} to "{name}": not a valid name')
        if name != domain and name in taken:
            raise _schema_error(where, f'"domains" renames {domain} to "{name}", which is taken')


def _check_language_keys(manifest: Manifest, where: str) -> None:
    if manifest.requires:
        needed = ", ".join(f'"{name}"' for name in manifest.requires)
        cause = f'"requires" the host extension {needed}, and Wayside has no host extensions'
        raise PackageError("ext/missing-host-extension", where, cause)
    if manifest.solo_mode not in ("all_roles", "single_role"):
        raise _schema_error(where, '"solo_mode" must be "all_roles" or "single_role"')
    for path, name in manifest.context.items():
        if not all(word.isidentifier() for word in f"{path}.{name}".split(".")):
            raise _schema_error(where, f'"context" renames {path} to "{name}": not a valid name')


def _unknown_keys(
    source: SourceFile, data: dict[str, Any], known: list[str]
) -> Iterator[Diagnostic]:
    for key in data:
        if key not in known:
            hint = did_you_mean(key, known, cutoff=0.6)
            message = f'The key "{_as_text(key)}" is unknown, and was ignored.'
            yield _diagnostic(source, key, "pkg/manifest-unknown-key", "info", message, hint)


def _diagnostic(
    source: SourceFile, key: str, code: str, severity: Severity, message: str, hint: str = ""
) -> Diagnostic:
    found = re.search(rf'"{re.escape(key)}"\s*:', source.text)
    at = Position(source, found.start() if found else 0)
    return Diagnostic(code, severity, source.path, at.line, at.column, message, hint)


def _schema_error(where: str, cause: str) -> PackageError:
    return PackageError("pkg/manifest-schema-error", where, cause)
