"""What staff have changed on the screen. It lies over the file, which may be read-only.

A key is dotted, as `motion.threshold` is, and a value of None leaves that setting out. Whatever
is given a store blocks.
"""

import json
import logging
from collections.abc import Mapping
from contextlib import suppress
from copy import deepcopy
from dataclasses import replace
from typing import Any

from pydantic import BaseModel
from pydantic_core import to_jsonable_python

from hardware.registry import PluginError, load_plugin, plugin_names
from kiosk.site.settings.errors import SettingsError
from kiosk.site.settings.form import form_of
from kiosk.site.settings.load import ON_UNLESS_SWITCHED_OFF, check_one, settings_from
from kiosk.site.settings.model import FleetSettings, Settings, SiteSettings, VisitSettings
from kiosk.storage.store import Store

FORMAT = 1
_STORED_AS = "settings"
_FILE_ONLY = (
    "story",
    "data",
    "fleet",
    *(f"fleet.{name}" for name in FleetSettings.model_fields),
)
"""These stay in the file: no backup has them, so none has a password."""
_REMOVED = ("screen.touch",)
"""Older databases and backups may hold these, which are no longer settings."""

Changes = Mapping[str, Any]

log = logging.getLogger(__name__)


def with_changes(settings: Settings, store: Store) -> Settings:
    """The settings in force. It never raises: a change that does not fit is set aside."""
    changed = _fitted(settings, _stored(store))
    for key, why in changed.set_aside.items():
        log.warning("The change to %s is not in use: %s", key, why)
    return changed


def change(settings: Settings, store: Store, values: Changes) -> Settings:
    """Makes all of these changes, or raises `SettingsError` or `StoreError` and makes none."""
    changes = _stored(store)
    for key, value in values.items():
        changes = _with_change(settings, changes, key, value)
    return _keep(settings, store, changes)


def _with_change(settings: Settings, changes: Changes, key: str, value: object) -> dict[str, Any]:
    others, written = _without(changes, key), _flat(settings.written)
    if value in ((written[key],) if key in written else (None, _default(key))):
        return others
    in_use = _without(others, *_fitted(settings, others).set_aside)
    changed = _under(settings, in_use | {key: value})
    table, _, name = key.rpartition(".")
    if table in plugin_names() and table not in changed.switched_on and name != "enabled":
        with suppress(PluginError):
            check_one(table, changed.document[table], name)
    return others | {key: value}


def unsaved(settings: Settings, values: Changes) -> Settings:
    """The settings as they would be with these changes too. One that does not fit is set aside."""
    return _fitted(settings, {**settings.changes, **values})


def undo(settings: Settings, store: Store, key: str) -> Settings:
    """Goes back to what the file says. Raises `StoreError`."""
    return _keep(settings, store, _without(_stored(store), key))


def without_fleet(settings: Settings) -> Settings:
    """The settings as if the file had no `[fleet]`."""
    return _under(replace(settings, written=_without(settings.written, "fleet")), settings.changes)


def in_force(settings: Settings) -> dict[str, Any]:
    """All that another kiosk needs to be set up like this one, by key, as JSON."""
    values = _without(_flat(settings.document), *_FILE_ONLY)
    return {key: to_jsonable_python(value) for key, value in values.items()}


def unusual(values: Changes) -> dict[str, Any]:
    """Those of the settings `in_force` that are not at their defaults, as the installer's are."""
    usual = _flat(SiteSettings().model_dump(mode="json"))
    return {
        key: value
        for key, value in _without(values, *_REMOVED).items()
        if value != (usual[key] if key in usual else _default(key))
    }


def adopt(settings: Settings, store: Store, wanted: Changes) -> Settings:
    """Makes what another kiosk had `in_force` hold here. Raises `StoreError`."""
    written = _flat(settings.written)
    keys = sorted({*written, *wanted}.difference(_FILE_ONLY, _REMOVED))
    changes = {key: wanted.get(key) for key in keys if wanted.get(key) != written.get(key)}
    return _keep(settings, store, changes)


def in_words(key: str, value: object) -> str:
    """A setting as the file would have it."""
    if value is None:
        return f"{key} is left out"
    return f"{key} = {json.dumps(value, ensure_ascii=False)}"


def _stored(store: Store) -> dict[str, Any]:
    match store.setting(_STORED_AS):
        case {"format": version, "changes": dict(changes)} if version == FORMAT:
            return _without(changes, *_REMOVED)
        case None:
            return {}
    log.warning("The settings that staff changed cannot be read, so the file's are in use")
    return {}


def _keep(settings: Settings, store: Store, changes: Changes) -> Settings:
    store.set_setting(_STORED_AS, {"format": FORMAT, "changes": changes})
    return _fitted(settings, changes)


def _fitted(settings: Settings, changes: Changes) -> Settings:
    """Applies the changes that fit. Whole tables go first: two swapped pins fit only together."""
    if changes == settings.changes:
        return settings
    with suppress(SettingsError):
        return _under(settings, changes)
    fitting: dict[str, Any] = {}
    mistakes: dict[str, str] = {}
    for table in dict.fromkeys(key.rpartition(".")[0] for key in changes):
        together = {key: changes[key] for key in changes if key.rpartition(".")[0] == table}
        for attempt in (together, *({key: value} for key, value in together.items())):
            try:
                _under(settings, fitting | attempt)
            except SettingsError as error:
                mistakes |= dict.fromkeys(attempt, str(error))
            else:
                fitting |= attempt
    set_aside = _without(mistakes, *fitting)
    return replace(_under(settings, fitting), changes=changes, set_aside=set_aside)


def _under(settings: Settings, changes: Changes) -> Settings:
    document = deepcopy(dict(settings.written))
    usually_off = set(plugin_names()).difference(ON_UNLESS_SWITCHED_OFF)
    for key, value in changes.items():
        table, _, name = key.rpartition(".")
        if key in _FILE_ONLY:
            raise SettingsError(f"{key} can be set only in the settings file.")
        # A table of its own would switch the device on.
        empty = {"enabled": False} if table in usually_off else {}
        within = document.setdefault(table, empty) if table else document
        if not isinstance(within, dict):
            raise SettingsError(f"{key} is not a setting.")
        if value is None:
            within.pop(name, None)
        else:
            within[name] = value
    try:
        changed = settings_from(document, settings.folder)
    except (ValueError, RecursionError) as error:  # Such as a path that no system could have.
        raise SettingsError(f"The settings cannot be used: {error}.") from None
    return replace(changed, written=settings.written, changes=changes)


def _default(key: str) -> object:
    table, _, name = key.rpartition(".")
    model: type[BaseModel] = VisitSettings if table == "visit" else SiteSettings
    if table in plugin_names():
        with suppress(PluginError):
            model = load_plugin(table).options
    return next((each.value for each in form_of(model, {}) if each.name == name), None)


def _flat(document: Mapping[str, Any]) -> dict[str, Any]:
    """The document by dotted key, saying outright whether each device is on."""
    flat = {
        f"{name}.enabled": name in document or name in ON_UNLESS_SWITCHED_OFF
        for name in plugin_names()
    }
    for name, entry in document.items():
        is_table = isinstance(entry, dict)
        flat |= {f"{name}.{key}": entry[key] for key in entry} if is_table else {name: entry}
    return flat


def _without(changes: Changes, *keys: str) -> dict[str, Any]:
    return {key: value for key, value in changes.items() if key not in keys}
