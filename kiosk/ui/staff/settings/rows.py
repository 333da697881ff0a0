"""Settings as rows that staff can change by touch, and take back."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from pydantic import BaseModel

from kiosk.site.settings import Settings, SettingsError, changes
from kiosk.site.settings.form import Setting, form_of
from kiosk.site.settings.model import VisitSettings
from kiosk.ui.staff.base.page import Page, Staff
from kiosk.ui.staff.base.widgets import Widgets
from kiosk.ui.toolkit.widgets.box import Action, Box, row

Keep = Callable[[object], object]

_VISIT_NOTES = {
    "idle_after": "Seconds without a touch before the story resets. 0 is never.",
    "handheld": "The kiosk is carried, so it never resets by itself.",
    "i_am_here": "Visitors may say that they have reached a place, without GPS.",
    "interface_sounds": "Short sounds for cards, finds and arrivals.",
}


def save(staff: Staff, key: str, value: object) -> None:
    save_all(staff, {key: value})


def save_all(staff: Staff, values: changes.Changes, then: Action | None = None) -> None:
    """Changes these settings, puts them in force, and calls `then` if all of that went well."""
    settings, store = staff.kiosk.settings, staff.kiosk.store
    _apply(staff, partial(changes.change, settings, store, values), then)


def _apply(staff: Staff, job: Callable[[], Settings], then: Action | None = None) -> None:
    def take_up(settings: Settings) -> None:
        staff.use(settings)
        if then:
            then()

    staff.run("Saving…", job, take_up, errors=(SettingsError,))


def with_undo(w: Widgets, staff: Staff, key: str, make: Callable[[Widgets], Box]) -> Box:
    kiosk = staff.kiosk
    undo = partial(_apply, staff, partial(changes.undo, kiosk.settings, kiosk.store, key))
    button = w.button("Undo", undo)
    return row([make(w.beside(button)), button], w.gap)


def setting_row(w: Widgets, staff: Staff, table: str, setting: Setting, note: str = "") -> Box:
    key, settings = f"{table}.{setting.name}", staff.kiosk.settings
    if setting.each:
        edit: Action = partial(staff.open, ListPage(staff, table, setting, setting.each))
    else:
        edit = partial(_edit, staff, setting, partial(save, staff, key))
    if key not in settings.changes:
        return _row(w, setting, note or ("" if setting.is_switch else setting.rule), edit)
    was = Setting(setting.name, setting.field, settings.written.get(table, {}).get(setting.name))
    detail = f"Changed here. It was: {was.in_words(was.value)}"
    if why := settings.set_aside.get(key):
        detail = f"Changed here, but not in use: {why}"
    return with_undo(w, staff, key, lambda narrow: _row(narrow, setting, detail, edit))


def _row(w: Widgets, setting: Setting, detail: str, edit: Action) -> Box:
    return w.row(setting.title, detail, edit, value=setting.in_words(setting.value))


def _edit(staff: Staff, setting: Setting, keep: Keep) -> None:
    if setting.is_switch:
        keep(not setting.value)
    elif setting.choices:
        staff.open(ChoicePage(staff, setting, keep))
    else:
        staff.ask(
            setting.title,
            lambda typed: keep(setting.read(typed)),
            value=setting.as_typed(setting.value),
            numeric=setting.is_number,
        )


class ChoicePage(Page):
    def __init__(self, staff: Staff, setting: Setting, keep: Keep) -> None:
        super().__init__(staff)
        self.title, self._setting, self._keep = setting.title, setting, keep

    def build(self, w: Widgets) -> Iterable[Box]:
        setting = self._setting
        if setting.rule:
            yield w.note(setting.rule)
        for choice in setting.choices:
            now = "Now" if choice == setting.value else ""
            yield w.row(setting.in_words(choice), "", partial(self._choose, choice), value=now)

    def _choose(self, choice: object) -> None:
        self.staff.back()
        self._keep(choice)


class ListPage(Page):
    """A list of tables, as a site's buttons are. It is changed, and undone, as one setting."""

    def __init__(self, staff: Staff, table: str, setting: Setting, each: type[BaseModel]) -> None:
        super().__init__(staff)
        self.title, self._table, self._setting, self._each = setting.title, table, setting, each
        self._noun = each.model_config.get("title") or each.__name__

    def build(self, w: Widgets) -> Iterable[Box]:
        if not self._entries:
            yield w.text("There are none yet.")
        for index, entry in enumerate(self._entries):
            yield w.heading(f"{self._noun} {index + 1}")
            for setting in form_of(self._each, entry):
                keep = partial(self._set, index, setting.name)
                yield _row(w, setting, setting.rule, partial(_edit, self.staff, setting, keep))
            yield w.buttons(w.button("Remove", partial(self._put, index)))

    def actions(self, w: Widgets) -> Iterable[Box]:
        yield w.button("Add", partial(self._add, {}), icon="plus", main=True)

    @property
    def _entries(self) -> list[dict[str, Any]]:
        written = self.staff.kiosk.settings.document.get(self._table, {}).get(self._setting.name)
        value = Setting(self._setting.name, self._setting.field, written).value
        return [each for each in value if isinstance(each, dict)] if isinstance(value, list) else []

    def _add(self, entry: dict[str, object]) -> None:
        """Asks in turn for each thing that an entry cannot do without."""
        form = form_of(self._each, entry)
        needed = [each for each in form if each.field.is_required() and each.name not in entry]
        if needed:
            _edit(self.staff, needed[0], lambda value: self._add(entry | {needed[0].name: value}))
        else:
            self._put(len(self._entries), entry)

    def _set(self, index: int, name: str, value: object) -> None:
        self._put(index, self._entries[index] | {name: value})

    def _put(self, index: int, *instead: dict[str, object]) -> None:
        entries = self._entries
        entries[index : index + 1] = [
            {name: value for name, value in entry.items() if value is not None} for entry in instead
        ]
        save(self.staff, f"{self._table}.{self._setting.name}", entries or None)


class VisitSettingsPage(Page):
    title = "Visit settings"

    def build(self, w: Widgets) -> Iterable[Box]:
        table = self.staff.kiosk.settings.document.get("visit", {})
        form = {setting.name: setting for setting in form_of(VisitSettings, table)}
        for name, note in _VISIT_NOTES.items():
            yield setting_row(w, self.staff, "visit", form[name], note)


class ChangesPage(Page):
    """Lists every changed setting, even those that no other page shows, such as a backup's."""

    title = "Changed here"

    def build(self, w: Widgets) -> Iterable[Box]:
        settings = self.staff.kiosk.settings
        if not settings.changes:
            yield w.text("Nothing is changed here. The settings file holds.")
        for key, value in settings.changes.items():
            why = settings.set_aside.get(key)
            detail = f"Not in use: {why}" if why else ""
            if key in ("screen.size", "screen.fullscreen") and not why:
                detail = "Undoing it takes effect at the next start."
            make = partial(Widgets.row, title=changes.in_words(key, value), detail=detail)
            yield with_undo(w, self.staff, key, make)
