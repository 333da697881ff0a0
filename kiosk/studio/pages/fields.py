"""Controls that save themselves, each tied to one value of the exhibit."""

import asyncio
from collections.abc import Callable
from functools import partial
from typing import Any

from babel import Locale
from nicegui import html, ui
from nicegui.elements.upload_files import FileUpload

from kiosk.authoring.exhibit.media import SUFFIXES
from kiosk.authoring.exhibit.model import Exhibit
from kiosk.studio.edits import UnfitValueError, ValueAddress, tidy
from kiosk.studio.pages.base import DraftPage
from kiosk.studio.pages.parts import box, icon_button, labelled, language_of, upload

TYPING = "outlined stack-label debounce=500 dir=auto"
_LONGEST_LINE, _LONGEST_TEXT = 1_000, 30_000


class SavedValue:
    """One value as this tab last saw it."""

    def __init__(self, form: "ExhibitForm", keys: tuple[str, ...], label: str) -> None:
        self._form, self._address = form, ValueAddress(form.item, keys)
        self._label = f"{label} of {form.name}"
        self.value = self._address.read(form.exhibit)
        self._turn = asyncio.Lock()

    async def set(self, new: Any) -> None:
        await self.make(lambda: new)

    async def make(self, make: Callable[[], Any]) -> None:
        """Saves what `make` returns. It is called off the loop, with the draft held still."""
        page, address = self._form.page, self._address

        def write(old: Any) -> None:
            with page.draft.lock:
                edit = partial(address.write, old=old, new=(new := make()))
                page.draft.edit(self._label, page.tab, edit, repr(address))
            self.value = new

        async with self._turn:
            with page.working(failure="That is not saved"):
                try:
                    if await page.save_over(self.value, write):
                        self._form.on_saved()
                except UnfitValueError as error:
                    page.say(str(error))  # They may be half way through typing, so no dialog.


class ExhibitForm:
    """Makes the controls for one object, or with no `item`, for the exhibit itself."""

    def __init__(self, page: DraftPage, exhibit: Exhibit, item: str, name: str) -> None:
        self.page, self.exhibit, self.item, self.name = page, exhibit, item, name
        self.on_saved: Callable[[], object] = lambda: None

    def saved(self, label: str, *keys: str) -> SavedValue:
        return SavedValue(self, keys, label)

    def each_language(self, draw: Callable[..., object], label: str, *keys: str) -> None:
        with box("languages"):
            for tag in self.exhibit.languages:
                suffix = f" in {language_of(tag)}" if self.exhibit.languages[1:] else ""
                draw(label + suffix, *keys, tag)

    def line(self, label: str, *keys: str) -> ui.input:
        saved = self.saved(label, *keys)
        field = ui.input(
            label, value=saved.value or "", on_change=lambda e: saved.set(tidy(e.value))
        )
        return field.props(f"{TYPING} maxlength={_LONGEST_LINE}")

    def text(self, label: str, *keys: str) -> ui.textarea:
        saved = self.saved(label, *keys)
        return _area(label, saved.value or "", lambda text: saved.set(tidy(text)))

    def lines(self, label: str, *keys: str) -> None:
        saved = self.saved(label, *keys)
        shown = "\n".join(saved.value or [])
        _area(label, shown, lambda text: saved.set([*filter(None, tidy(text).splitlines())]))

    def file(self, kind: str, label: str, *keys: str) -> None:
        page, saved, holder = self.page, self.saved(label, *keys), box("file")

        async def take(file: FileUpload) -> None:
            with page.working("Converting…"):
                path = await page.receive(file)
                await saved.make(lambda: page.draft.add_media(path, kind)[0])
                path.unlink()
                show()

        async def remove() -> None:
            await saved.set("")
            show()

        def show() -> None:
            if holder.is_deleted:
                return
            with holder.clear():
                if saved.value:
                    _preview(kind, page.media(saved.value), label)
                with box("buttons"):
                    words = f"{'Replace' if saved.value else 'Add'} {label[0].lower()}{label[1:]}"
                    upload(words, take, page.refuse, SUFFIXES.get(kind, SUFFIXES["photo"]))
                    if saved.value:
                        icon_button(f"Remove: {label}", remove, "delete_outline")

        show()

    def pictures(self, label: str, *keys: str) -> None:
        """A list of photographs, which can be added to and taken from."""
        page, saved, holder = self.page, self.saved(label, *keys), box("file")

        async def take(file: FileUpload) -> None:
            with page.working("Converting…"):
                path = await page.receive(file)
                await saved.make(
                    lambda: [*(saved.value or ()), page.draft.add_media(path, "photo")[0]]
                )
                path.unlink()
                show()

        async def remove(name: str) -> None:
            await saved.set([each for each in saved.value if each != name])
            show()

        def show() -> None:
            if holder.is_deleted:
                return
            with holder.clear():
                for number, name in enumerate(saved.value or (), 1):
                    _preview("photo", page.media(name), f"{label} {number}")
                    icon_button(
                        f"Remove: {label} {number}", partial(remove, name), "delete_outline"
                    )
                with box("buttons"):
                    upload(f"Add a {label.lower()}", take, page.refuse, SUFFIXES["photo"])

        show()


def _area(label: str, text: str, save: Callable[[str], object]) -> ui.textarea:
    field = ui.textarea(label, value=text, on_change=lambda event: save(event.value))
    return field.props(f"{TYPING} autogrow maxlength={_LONGEST_TEXT}")


def _preview(kind: str, address: str, label: str) -> None:
    if kind in ("photo", "logo"):
        html.img().props.update(src=f"{address}?small=1", alt=label)
    elif kind == "subtitles":
        ui.link("Download them", address)
    else:
        player = labelled(ui.element("audio" if kind == "audio" else "video"), label)
        player.props.update(src=address, controls=True, preload="metadata")


def language_choice(label: str, chosen: list[str]) -> ui.select:
    tags = {tag for tag in map(str, Locale("en").languages) if len(tag) == 2} | {*chosen}
    options = {tag: language_of(tag) for tag in sorted(tags, key=language_of)}
    select = ui.select(options, label=label, value=chosen, multiple=True, with_input=True)
    select.on(
        "add",
        lambda: (select.run_method("updateInputValue", ""), select.run_method("hidePopup")),
        [],
    )
    return select.props("outlined stack-label use-chips")
