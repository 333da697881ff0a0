"""Over the story: who is in the group, and a message from one of them."""

from kiosk.engine.group.view import GroupView, MessageView
from kiosk.ui.group import wording
from kiosk.ui.group.figures import code_tiles, faces, signature
from kiosk.ui.style.kit import Kit
from kiosk.ui.typography.typeset import Font
from kiosk.ui.widgets.box import FIRST, Action, Box, Size
from kiosk.ui.widgets.buttons import PushButton
from kiosk.ui.widgets.sheets import Dialog, centred
from kiosk.ui.widgets.text import eyebrow, headline, label


class GroupSheet(Dialog):
    """It has the code, for a friend who comes late."""

    def __init__(self, kit: Kit, size: Size, code: str, group: GroupView, leave: Action) -> None:
        super().__init__(kit, size)

        def leave_and_close() -> None:
            self.close()
            leave()

        inner = self.inner
        people = [wording.person(kit, r.name, is_me=r.is_me, role=r.role) for r in group.readers]
        title, count = wording.code_title(kit), wording.head_count(kit, len(people))
        parts = [
            eyebrow(kit, title, inner),
            code_tiles(kit, code, len(code), min(inner, kit.metrics.px(340))),
            Box(0, 0),
            eyebrow(kit, count, inner),
            faces(kit, people, inner),
        ]
        close = PushButton(kit, kit.say("Close"), self.close, weight="main")
        close.rank = FIRST
        go = PushButton(kit, kit.say("Leave the group"), leave_and_close, widest=inner)
        self.hold([centred(part, inner) for part in parts], [go, close])
        names = (f"{person.name} {person.role}" for person in people)
        self.words = "\n".join([title, wording.spelt(code), count, *names])


class MessageSheet(Dialog):
    def __init__(self, kit: Kit, size: Size, message: MessageView, on_close: Action) -> None:
        self._on_close = on_close
        super().__init__(kit, size)
        title = kit.say("A whisper for you") if message.is_whisper else kit.say("To everyone")
        close = PushButton(kit, kit.say("Close"), self.close, weight="main")
        theme, metrics, inner = kit.theme, kit.metrics, self.inner
        large, body = Font(metrics.text(38), bold=True), Font(metrics.body)
        parts = [
            signature(kit, message.sender, inner),
            headline(kit, title, large, theme.accent, inner, align="center"),
            *(label(kit, p, body, theme.ink, inner, align="center") for p in message.paragraphs),
        ]
        self.hold([centred(part, inner) for part in parts], [close])

    def close(self) -> None:
        super().close()
        self._on_close()
