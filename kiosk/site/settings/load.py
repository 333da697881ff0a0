"""Reads the settings from a file, as people save it."""

import os
import re
import tomllib
from collections.abc import Callable, Iterable, Mapping
from copy import deepcopy
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from hardware.adapter import Adapter
from hardware.registry import PluginError, load_plugin, plugin_names
from kiosk.site.settings.errors import MAY_BE_SECRET, SettingsError, explain, not_a_table
from kiosk.site.settings.model import Settings, SiteSettings, Switch
from kiosk.text import NotUtf8Error, decoded

Model = TypeVar("Model", bound=BaseModel)

SYSTEM_SETTINGS = Path("/etc/wayside/settings.toml")
MAX_BYTES = 1_000_000
ON_UNLESS_SWITCHED_OFF = ("camera",)

_SYNTAX_HINTS = {
    r"^\{\\rtf": "Save it as plain text, not rich text.",
    "[“”„‘’«»]": 'Use straight quotes ("), not curly ones.',
    "[\u00a0\u200b\u202f\u3000\ufeff]": "Retype the line: it has an unusual space in it.",
    r'"[^"]*\\': "Write a path with /, not \\.",
    r"=\s*(?i:true|false|yes|no|on|off)\b": "Write true or false in small letters, each key once.",
    r"=\s*\d+,\d": "Write a decimal with a point, like 2.5.",
    r"^\s*(;|//)": "Begin a comment with #.",
    r"^\s*\[": "Head a table like [camera], and only once.",
    "": 'Write key = value, with text in "quotes", and each key once.',
}


def find_settings() -> Path | None:
    """The user's own file, or else the kiosk's."""
    folder = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config")
    places = (folder / "wayside/settings.toml", SYSTEM_SETTINGS)
    return next(filter(os.path.exists, places), None)


def load_settings(path: Path | None) -> Settings:
    """The file's settings, or with no file the defaults. Raises `SettingsError`."""
    return parse_settings(read_settings_text(path), path) if path else parse_settings("")


def read_settings_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            raw = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise SettingsError(f"{path}: cannot be read ({str(error.strerror).lower()})") from None
    if len(raw) > MAX_BYTES:
        raise SettingsError(f"{path}: is over 1 MB, so it is not a settings file")
    try:
        return re.sub(r"\r+\n?", "\n", decoded(raw))
    except NotUtf8Error as error:
        raise SettingsError(f"{path}: {error}") from None


def parse_settings(text: str, path: Path = Path("settings.toml")) -> Settings:
    """Reads settings. `path` is named in a `SettingsError`, and anchors relative paths."""
    try:
        return settings_from(_document(text), path.absolute().parent)
    except SettingsError as error:
        raise SettingsError(f"{path}: {error}") from None


def _document(text: str) -> dict[str, Any]:
    lines = text.split("\n")
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        found = re.search(r"at line (\d+)", str(error))
        number = int(found[1]) if found else len(text.rstrip().split("\n"))
        line = lines[number - 1]
        hint = next(hint for sign, hint in _SYNTAX_HINTS.items() if re.search(sign, line))
        headings = [each for each in lines[: number - 1] if each.lstrip().startswith("[")]
        is_secret = MAY_BE_SECRET.search(line) or "fleet" in "".join(headings[-1:]).lower()
        quote = "" if is_secret else f": {line.strip()[:60]}"
        raise SettingsError(f"line {number} cannot be read{quote} — {hint}") from None


def settings_from(written: Mapping[str, Any], folder: Path) -> Settings:
    """Checks a TOML document, and makes settings of it. Raises `SettingsError`."""
    document = deepcopy(dict(written))
    names = [name for name in plugin_names() if name not in SiteSettings.model_fields]
    tables: dict[str, object] = {name: {} for name in ON_UNLESS_SWITCHED_OFF}
    tables |= {name: document.pop(name) for name in names if name in document}
    site = _anchored(_validated(SiteSettings, document, (), names), folder)
    devices, broken = {}, {}
    for name, table in tables.items():
        try:
            if build := _device(name, table, folder):
                devices[name] = build
        except PluginError as error:
            broken[name] = str(error)
    values: dict[str, Any] = dict(site) | {"visit": _anchored(site.visit, folder)}
    return Settings(
        **values, devices=devices, broken=broken, folder=folder, written=written, document=written
    )


def check_one(name: str, table: Mapping[str, Any], key: str) -> None:
    """Checks one key of a device that is off, whose table may not be whole yet."""
    options = load_plugin(name).options
    table = {each: table[each] for each in table if each not in Switch.model_fields}
    try:
        options.model_validate(table)
    except ValidationError as error:
        if any(mistake["loc"][:1] in ((), (key,)) for mistake in error.errors()):
            raise SettingsError(explain(error, options, table, (name,))) from None
    except Exception as error:
        raise _cannot_check(name, error) from error


def _cannot_check(name: str, error: Exception) -> PluginError:
    return PluginError(f"The {name} adapter cannot check its settings ({error!r}).")


def _device(name: str, table: object, folder: Path) -> Callable[[], Adapter] | None:
    if not isinstance(table, dict):
        raise SettingsError(not_a_table(name, table))
    if not _validated(Switch, {"enabled": table.pop("enabled", True)}, (name,)).enabled:
        return None
    plugin = load_plugin(name)
    try:
        options = _validated(plugin.options, table, (name,), Switch.model_fields)
    except SettingsError:
        raise
    except Exception as error:
        raise _cannot_check(name, error) from error
    return partial(plugin.build, _anchored(options, folder))


def _validated(
    model: type[Model], table: Mapping[str, Any], under: tuple[str, ...], also: Iterable[str] = ()
) -> Model:
    try:
        return model.model_validate(table)
    except ValidationError as error:
        raise SettingsError(explain(error, model, table, under, also)) from None


def _anchored(options: Model, folder: Path) -> Model:
    # Unlike Path.expanduser, this does not raise on an unknown user.
    paths = {
        name: folder / os.path.expanduser(value)  # noqa: PTH111
        for name, value in options
        if isinstance(value, Path)
    }
    return options.model_copy(update=paths)
