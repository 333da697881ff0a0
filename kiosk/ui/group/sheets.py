"""Over the story: who is in the group, and a message from one of them."""

from kiosk.engine.view import GroupView, MessageView
from kiosk.ui.group import avatars
from kiosk.ui.group.avatars import code_tiles, faces, signature
from kiosk.ui.toolkit.style.style import Style
from kiosk.ui.toolkit.typography.typeset import Font
from kiosk.ui.toolkit.widgets.box import FIRST, Action, Box, Size
from kiosk.ui.toolkit.widgets.buttons import PushButton
from kiosk.ui.toolkit.widgets.sheets import Dialog, centred
from kiosk.ui.toolkit.widgets.text import eyebrow, headline, label


class GroupSheet(Dialog):
    """It has the code, for a friend who comes late."""

    def __init__(
        self, style: Style, size: Size, code: str, group: GroupView, leave: Action
    ) -> None:
        super().__init__(style, size)

        def leave_and_close() -> None:
            self.close()
            leave()

        inner = self.inner
        people = [avatars.person(style, r.name, is_me=r.is_me, role=r.role) for r in group.readers]
        title, count = avatars.code_title(style), avatars.head_count(style, len(people))
        parts = [
            eyebrow(style, title, inner),
            code_tiles(style, code, len(code), min(inner, style.metrics.px(340))),
            Box(0, 0),
            eyebrow(style, count, inner),
            faces(style, people, inner),
        ]
        close = PushButton(style, style.tr("Close"), self.close, weight="main")
        close.rank = FIRST
        go = PushButton(style, style.tr("Leave the group"), leave_and_close, widest=inner)
        self.hold([centred(part, inner) for part in parts], [go, close])
        names = (f"{person.name} {person.role}" for person in people)
        self.words = "\n".join([title, avatars.spelt(code), count, *names])


class MessageSheet(Dialog):
    def __init__(self, style: Style, size: Size, message: MessageView, on_close: Action) -> None:
        self._on_close = on_close
        super().__init__(style, size)
        title = style.tr("A whisper for you") if message.is_whisper else style.tr("To everyone")
        close = PushButton(style, style.tr("Close"), self.close, weight="main")
        theme, metrics, inner = style.theme, style.metrics, self.inner
        large, body = Font(metrics.text(38), bold=True), Font(metrics.body)
        parts = [
            signature(style, message.sender, inner),
            headline(style, title, large, theme.accent, inner, align="center"),
            *(label(style, p, body, theme.ink, inner, align="center") for p in message.paragraphs),
        ]
        self.hold([centred(part, inner) for part in parts], [close])

    def close(self) -> None:
        super().close()
        self._on_close()
