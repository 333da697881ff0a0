"""Controls that save themselves, each tied to one value of the exhibit."""

import asyncio
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from nicegui import ui

from kiosk.authoring.exhibit.media import SUFFIXES
from kiosk.authoring.exhibit.model import Exhibit
from kiosk.studio.edits import UnfitValueError, ValueAddress, clean_text
from kiosk.studio.pages.base import DraftPage
from kiosk.studio.pages.widgets import box, icon_button, labelled, language_in_english, picture

FIELD_PROPS = "outlined stack-label debounce=500 dir=auto"


class SavedValue:
    """One value of the exhibit, as this tab last saw it."""

    def __init__(self, form: "ExhibitForm", name: str, keys: tuple[str, ...]) -> None:
        self._form, self._address = form, ValueAddress(form.object_id, keys)
        self._description = f"{name} of {form.title}"
        self.value = self._address.read(form.exhibit)
        self.mistake: str | None = None
        """Why the last value was refused."""
        self._saving = asyncio.Lock()

    async def set(self, new: Any) -> None:
        await self.set_from(lambda: new)

    async def set_from(self, make: Callable[[], Any]) -> None:
        """Saves what `make` returns. It is called off the loop, while the draft is locked."""
        page, address = self._form.page, self._address

        def write(old: Any) -> None:
            with page.draft.lock:
                edit = partial(address.write, old=old, new=(new := make()))
                page.draft.edit(self._description, page.tab.id, edit, repr(address))
            self.value = new

        async with self._saving:
            self.mistake = None
            with page.working(failure="That is not saved"):
                try:
                    is_saved = await page.save_over(f"“{self._description}”", self.value, write)
                except UnfitValueError as error:
                    self.mistake = str(error)
                    page.tab.say(self.mistake)  # They may be half way through typing, so no dialog.
                else:
                    if is_saved and not page.is_closed:
                        self._form.on_saved()


class ExhibitForm:
    """Makes the controls for one object, or with no `object_id`, for the exhibit itself."""

    def __init__(self, page: DraftPage, exhibit: Exhibit, object_id: str, title: str) -> None:
        self.page, self.exhibit, self.object_id, self.title = page, exhibit, object_id, title
        self.on_saved: Callable[[], object] = lambda: None

    def saved(self, name: str, *keys: str) -> SavedValue:
        return SavedValue(self, name, keys)

    def each_language(self, draw: Callable[..., object], name: str, *keys: str) -> None:
        """One that was taken away is drawn if it has words, since they fill the others' gaps."""
        offered, kept = self.exhibit.languages, self.saved(name, *keys).value or {}
        tags = list(dict.fromkeys([*offered, *kept]))
        with box("columns"):
            for tag in tags:
                suffix = f" in {language_in_english(tag)}" if tags[1:] else ""
                draw(name + suffix + " (taken away)" * (tag not in offered), *keys, tag)

    def line(self, name: str, *keys: str) -> ui.input:
        saved = self.saved(name, *keys)
        field = ui.input(name, value=saved.value or "")

        async def save(text: str | None) -> None:
            await saved.set(clean_text(text or ""))
            field.error = saved.mistake

        return field.on_value_change(lambda event: save(event.value)).props(FIELD_PROPS)

    def text(self, name: str, *keys: str) -> ui.textarea:
        saved = self.saved(name, *keys)
        return _text_area(name, saved.value or "", saved.set)

    def lines(self, name: str, *keys: str) -> None:
        saved = self.saved(name, *keys)
        shown = "\n".join(saved.value or [])
        _text_area(name, shown, lambda text: saved.set([*filter(None, text.splitlines())]))

    def file(self, kind: str, name: str, *keys: str) -> None:
        """One picture, clip or file of subtitles."""
        page, saved, holder = self.page, self.saved(name, *keys), box("file")

        async def take(path: Path) -> None:
            await saved.set_from(lambda: page.draft.add_media(path, kind))
            path.unlink()
            self._draw_again(holder, draw)

        async def remove() -> None:
            await saved.set("")
            self._draw_again(holder, draw)

        def draw() -> None:
            if saved.value:
                _preview(kind, page.media_address(saved.value), name)
            with box("buttons"):
                text = f"{'Replace' if saved.value else 'Add'} {name[0].lower()}{name[1:]}"
                page.upload(text, take, SUFFIXES.get(kind, SUFFIXES["photo"]))
                if saved.value:
                    icon_button(f"Remove: {name}", remove, "delete_outline")

        with holder:
            draw()

    def pictures(self, name: str, *keys: str) -> None:
        """A list of photographs, which can be added to and taken from."""
        page, saved, holder = self.page, self.saved(name, *keys), box("pictures")

        async def take(path: Path) -> None:
            add = partial(page.draft.add_media, path, "photo")
            await saved.set_from(lambda: [*dict.fromkeys([*(saved.value or ()), add()])])
            path.unlink()
            self._draw_again(holder, draw)

        async def remove(path: str) -> None:
            await saved.set([each for each in saved.value if each != path])
            self._draw_again(holder, draw)

        def draw() -> None:
            for number, path in enumerate(saved.value or (), 1):
                with ui.element():
                    _preview("photo", page.media_address(path), f"{name} {number}")
                    icon_button(f"Remove: {name} {number}", partial(remove, path), "close")

        with holder:
            draw()
        with box("file"):
            page.upload(f"Add a {name.lower()}", take, SUFFIXES["photo"])

    def _draw_again(self, holder: ui.element, draw: Callable[[], None]) -> None:
        if not holder.is_deleted:
            self.page.tab.uploads.difference_update(holder.descendants())
            with holder.clear():
                draw()
            self.page.tab.focus(holder)


def _text_area(name: str, text: str, save: Callable[[str], object]) -> ui.textarea:
    field = ui.textarea(name, value=text)
    field.on_value_change(lambda event: save(clean_text(event.value or "")))
    return field.props(f"{FIELD_PROPS} autogrow")


def _preview(kind: str, address: str, name: str) -> None:
    if kind in ("photo", "logo"):
        picture(f"{address}?small=1", name)
    elif kind == "subtitles":
        ui.link(f"Download the s{name[1:]}", address).props("download")
    else:
        player = labelled(ui.element("audio" if kind == "audio" else "video"), name)
        player.props.update(src=address, controls=True, preload="metadata")
