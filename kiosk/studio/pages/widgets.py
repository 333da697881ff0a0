"""The widgets that the pages share. Whatever they are given is shown as text, never as markup."""

from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import contextmanager
from html import escape
from pathlib import Path
from typing import TypeVar

from babel import Locale
from nicegui import html, ui

from kiosk.package.limits import MAX_ASSET_BYTES
from kiosk.site.languages import language_name

STATIC = Path(__file__).parents[1] / "static"
MOST_LISTED = 100

_UPLOAD_BUTTON = """
<button type="button" class="drop" @click.self="props.pickFiles">
  <q-uploader-add-trigger /><q-icon name="upload" /><span v-pre>TEXT</span>
  <span v-if="props.isUploading">{{ props.uploadProgressLabel }}</span>
</button>
"""

E = TypeVar("E", bound=ui.element)
Action = Callable[[], object]


def static_address(name: str) -> str:
    """The address of one of our own files, which changes when the file does."""
    return f"/static/{name}?{(STATIC / name).stat().st_mtime_ns}"


def labelled(element: E, name: str) -> E:
    """Names a control for a screen reader."""
    element.props["aria-label"] = name
    return element


def box(classes: str) -> ui.element:
    return ui.element().classes(classes)


def note(text: str) -> ui.label:
    return ui.label(text).classes("note")


def picture(address: str, description: str = "") -> ui.element:
    made: ui.element = html.img()
    made.props.update(src=address, alt=description, loading="lazy")
    return made


def logo() -> None:
    picture(static_address("icon.svg")).classes("logo")


def button(text: str, action: Action, icon: str = "", *, main: bool = False) -> ui.button:
    """A button. It ignores presses until its action has ended, so a double click is one."""
    is_busy = False

    async def press() -> None:
        nonlocal is_busy
        if is_busy:
            return
        is_busy = True
        try:
            if isinstance(result := action(), Awaitable) and not isinstance(result, ui.element):
                await result
        finally:
            is_busy = False

    made = ui.button(text, on_click=press, icon=icon or None)
    return made.props(f"no-caps :ripple=false {'unelevated' if main else 'outline'}")


def icon_button(name: str, action: Action, icon: str) -> ui.element:
    """A plain element, since a list has many of them."""
    made: ui.element = html.button().classes("icon").on("click", action, [])
    made.props.update({"title": name, "data-icon": icon})
    return labelled(made, name)


def upload_button(text: str, suffixes: Sequence[str], *, takes_many: bool) -> ui.upload:
    """A button to choose a file with, on which a file can also be dropped."""
    made = ui.upload(multiple=takes_many, auto_upload=True, max_file_size=MAX_ASSET_BYTES)
    made.props.update(accept=",".join(suffixes), flat=True)
    made.add_slot("list")
    made.add_slot("header", _UPLOAD_BUTTON.replace("TEXT", escape(text)))
    return made


@contextmanager
def panel(title: str, explanation: str = "") -> Iterator[ui.element]:
    with html.section().classes("panel") as section:
        html.h2(title)
        if explanation:
            note(explanation)
        yield section


@contextmanager
def folding_panel(title: str, explanation: str, *, is_open: bool) -> Iterator[None]:
    """A panel for what most objects do without. It shows only its title until it is opened."""
    with html.details().classes("panel folding").props("open" if is_open else ""):
        with html.summary():
            html.h2(title)
        with box("stack"):
            note(explanation)
            yield


def bullet_list(lines: Sequence[str]) -> None:
    with html.ul():
        for line in lines[:MOST_LISTED]:
            html.li(line)
        if more := lines[MOST_LISTED:]:
            html.li(f"And {len(more):,} more.")


def language_in_english(tag: str) -> str:
    base, _, region = tag.partition("-")
    return language_name(base, "en") + (f" ({region})" if region else "")


def language_choice(chosen: list[str]) -> ui.select:
    tags = {tag for tag in map(str, Locale("en").languages) if len(tag) == 2} | {*chosen}
    options = {tag: language_in_english(tag) for tag in sorted(tags, key=language_in_english)}
    name = "Languages, with the main one first"
    select = ui.select(options, label=name, value=chosen, multiple=True, with_input=True)

    def clear_typing() -> None:
        select.run_method("updateInputValue", "")
        select.run_method("hidePopup")

    return select.on("add", clear_typing, []).props("outlined stack-label use-chips")
