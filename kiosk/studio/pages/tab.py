"""What stays in a browser's tab while its pages change: the header, the status and the dialogs."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial

from nicegui import html, ui

from kiosk.studio.edits import clean_text
from kiosk.studio.pages.widgets import box, bullet_list, button, labelled, static_address
from kiosk.studio.session import StudioSession

_REPLY_SECONDS = 30


class BrowserTab:
    """One tab. A page fills `navigation` and `tools`, at the two ends of its header."""

    def __init__(self, session: StudioSession) -> None:
        self.session, self.client = session, ui.context.client
        self.uploads: set[object] = set()
        """Those that have begun on this page, and not yet ended."""
        ui.colors(primary="#8a3b12", negative="#a3201b")
        ui.add_head_html(f'<link rel="stylesheet" href="{static_address("studio.css")}">')
        for name in "studio.js", "map.js":
            ui.add_head_html(f'<script src="{static_address(name)}"></script>')
        with html.header().classes("top"):
            self.navigation = box("part")
            self._status = ui.label().classes("status").props("role=status")
            self.tools = box("part")
        self._dialogs = ui.element()
        self._was_connected = False
        self.client.on_connect(self._catch_up)

    @property
    def id(self) -> str:
        return self.client.tab_id or ""

    @property
    def status(self) -> str:
        return str(self._status.text)

    def say(self, words: str) -> None:
        self._status.text = words

    def go(self, address: str) -> None:
        with self._dialogs:
            ui.navigate.to(address)

    def focus(self, element: ui.element, *, scroll: bool = False) -> None:
        """Gives an element the keyboard's focus, if what had it has just been drawn over."""
        if self._was_connected:
            self.client.run_javascript(f"focusIfLost({element.id}, {int(scroll)})")

    def tell(self, title: str, lines: Sequence[str]) -> None:
        words, listed = ("", lines) if lines[1:] else ("".join(lines), ())
        with self._dialog(title, words, listed) as dialog:
            button("OK", dialog.close, main=True).props("autofocus")

    async def ask(
        self, title: str, words: str, yes: str, no: str = "Cancel", listed: Sequence[str] = ()
    ) -> bool:
        """Asks a question. Neither button has the focus, since somebody may still be typing."""
        with self._dialog(title, words, listed) as dialog:
            dialog.props["persistent"] = no != "Cancel"
            button(no, lambda: dialog.submit(False))
            button(yes, lambda: dialog.submit(True), main=True)
        return bool(await dialog)

    @contextmanager
    def _dialog(self, title: str, words: str, listed: Sequence[str]) -> Iterator[ui.dialog]:
        with self._dialogs, labelled(ui.dialog(value=True), title) as dialog, box("panel dialog"):
            dialog.on("hide", dialog.delete, [])
            html.h2(title)
            ui.label(words)
            bullet_list(listed)
            with box("buttons end"):
                yield dialog

    async def _catch_up(self) -> None:
        """Saves what was typed into a broken connection. If its field has gone, it is shown."""
        run = partial(self.client.run_javascript, timeout=_REPLY_SECONDS)
        was_connected, self._was_connected = self._was_connected, True
        with suppress(TimeoutError):
            if was_connected:
                fields = self._fields()
                texts = await run(f"{[each.id for each in fields]}.map(typedText)")
                for field, text in zip(fields, texts, strict=True):
                    if text is not None and not field.is_deleted:
                        field.value = text
            else:
                run("watchReplies()")
            unsent = await run("takeUnsent()")
            shown = {clean_text(each.value or "") for each in self._fields()}
            if lost := [text for text in unsent if clean_text(text) not in shown]:
                words = "You typed this as the connection was lost. Copy it if you still need it."
                with self._dialog("This may not be saved", words, lost) as dialog:
                    dialog.props("persistent")
                    button("Close", dialog.close)

    def _fields(self) -> list[ui.input | ui.codemirror]:
        elements = self.client.layout.descendants()
        return [each for each in elements if isinstance(each, ui.input | ui.codemirror)]
