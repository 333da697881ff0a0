"""Small parts that the pages share. Whatever they are given is shown as text, never as markup."""

from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import contextmanager
from html import escape
from typing import Any, TypeVar

from nicegui import events, html, ui
from nicegui.elements.upload_files import FileUpload

from kiosk.package.limits import MAX_ASSET_BYTES
from kiosk.site.languages import language_name
from kiosk.studio.guard import STATIC

LIMIT = f"{MAX_ASSET_BYTES // 10**6} MB"
_MOST_LISTED = 100
_UPLOAD_BUTTON = """
<button type="button" class="drop" @click.self="props.pickFiles">
  <q-uploader-add-trigger /><q-icon name="upload" /><span v-pre>LABEL</span>
  <span v-if="props.isUploading">{{ props.uploadProgressLabel }}</span>
</button>
"""

E = TypeVar("E", bound=ui.element)


def labelled(element: E, label: str) -> E:
    """Names a control for a screen reader."""
    element.props["aria-label"] = label
    return element


def static(name: str) -> str:
    """The address of one of our own files, which changes when the file does."""
    return f"/static/{name}?{(STATIC / name).stat().st_mtime_ns}"


def box(classes: str) -> ui.element:
    return ui.element().classes(classes)


def note(text: str) -> ui.label:
    return ui.label(text).classes("note")


def button(text: str, action: Callable[..., Any], icon: str = "", main: bool = False) -> ui.button:
    made = ui.button(text, on_click=action, icon=icon or None)
    return made.props(f"no-caps {'unelevated' if main else 'outline'}")


def icon_button(label: str, action: Callable[..., Any], icon: str) -> ui.button:
    made = ui.button(on_click=action, icon=icon, color=None).props("flat round")
    made.props["title"] = label
    return labelled(made, label)


@contextmanager
def panel(title: str, explanation: str = "") -> Iterator[ui.element]:
    with html.section().classes("panel") as section:
        html.h2(title)
        if explanation:
            note(explanation)
        yield section


def listed(lines: Sequence[str]) -> None:
    with html.ul():
        for line in lines[:_MOST_LISTED]:
            html.li(line)
        if more := lines[_MOST_LISTED:]:
            html.li(f"And {len(more):,} more.")


def language_of(tag: str) -> str:
    base, _, region = tag.partition("-")
    return language_name(base, "en") + (f" ({region})" if region else "")


def upload(
    label: str,
    take: Callable[[FileUpload], Awaitable[None]],
    refuse: Callable[[str], object],
    suffixes: Sequence[str] = (),
    *,
    many: bool = False,
) -> ui.upload:
    """A button to choose a file with, on which a file can also be dropped."""

    async def uploaded(event: events.UploadEventArguments) -> None:
        made.run_method("removeUploadedFiles")
        await take(event.file)

    kinds = f", whose name ends in one of: {' '.join(suffixes)}" if suffixes else ""
    made = ui.upload(
        multiple=many,
        auto_upload=True,
        max_file_size=MAX_ASSET_BYTES,
        on_upload=uploaded,
        on_rejected=lambda: refuse(f"Choose a file of up to {LIMIT}{kinds}."),
    )
    made.on("failed", lambda: (made.reset(), refuse("The upload was cut off. Try it again.")), [])
    made.props.update(accept=",".join(suffixes), flat=True)
    made.add_slot("list")
    made.add_slot("header", _UPLOAD_BUTTON.replace("LABEL", escape(label)))
    return made
