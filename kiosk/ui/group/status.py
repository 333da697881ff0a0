"""What a reader sees of the rest of their group: who is here, what they say, and waiting."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from kiosk.engine.commands import Command, GoAlone, LeaveGroup, Pick
from kiosk.engine.view import GroupView, MessageView, View
from kiosk.ui.base.bar import Extra
from kiosk.ui.group import avatars
from kiosk.ui.group.avatars import avatar_rows, code_tiles, ready_marks, sender_line
from kiosk.ui.group.membership import GroupMembership
from kiosk.ui.story.context import VisitContext
from kiosk.ui.story.overlay import Overlay
from kiosk.ui.toolkit.style.style import Style
from kiosk.ui.toolkit.typography.typeset import Font
from kiosk.ui.toolkit.widgets.box import FIRST, Action, Box, PolledBox, Size, column
from kiosk.ui.toolkit.widgets.buttons import PushButton
from kiosk.ui.toolkit.widgets.drawings import Medallion
from kiosk.ui.toolkit.widgets.sheets import Dialog, centred
from kiosk.ui.toolkit.widgets.text import eyebrow, headline, label


class GroupSheet(Dialog):
    """Lists the group's readers, with its code for a friend who comes late."""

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
            avatar_rows(style, people, inner),
        ]
        close = PushButton(style, style.tr("Close"), self.close, weight="main")
        close.rank = FIRST
        go = PushButton(
            style, style.tr("Leave the group"), leave_and_close, widest=inner, final=True
        )
        self.hold([centred(part, inner) for part in parts], [go, close])
        names = (f"{person.name} {person.role}" for person in people)
        self.words = "\n".join([title, avatars.spelt(code), count, *names])


class MessageSheet(Dialog):
    """A message from another reader. Once it is closed, it cannot be read again."""

    final = True

    def __init__(self, style: Style, size: Size, message: MessageView, on_close: Action) -> None:
        self._on_close = on_close
        super().__init__(style, size)
        title = style.tr("A whisper for you") if message.is_whisper else style.tr("To everyone")
        close = PushButton(style, style.tr("Close"), self.close, weight="main", final=True)
        theme, metrics, inner = style.theme, style.metrics, self.inner
        large, body = Font(metrics.text(38), bold=True), Font(metrics.body)
        parts = [
            sender_line(style, message.sender, inner),
            headline(style, title, large, theme.accent, inner, align="center"),
            *(label(style, p, body, theme.ink, inner, align="center") for p in message.paragraphs),
        ]
        self.hold([centred(part, inner) for part in parts], [close])

    def close(self) -> None:
        super().close()
        self._on_close()


def pause_of(view: View) -> tuple[str | None, bool]:
    """Gives the part of a group's state that changes the answer panel."""
    return (view.group.waiting_for, view.group.voting) if view.group else (None, False)


class GroupNews(NamedTuple):
    words: str
    icon: str
    is_spoken: bool = False
    """Who comes and goes never cuts off a story that is being read aloud."""


class GroupStatus:
    """Gives the screen of a visit its group's news, messages, prompt and sheet."""

    def __init__(
        self,
        context: VisitContext,
        membership: GroupMembership,
        overlay: Overlay,
        send: Callable[[Command], object],
    ) -> None:
        self._context, self._overlay, self._send = context, overlay, send
        self._membership = membership
        group = self._group
        self._read = max((each.number for each in group.messages), default=0) if group else 0
        """The number of the last message that was put away."""
        self._is_cut_off = False

    def rebuild(self, style: Style) -> None:
        self._style = style

    def own_part(self, view: View) -> View:
        """The view without the group's words, which are shown apart from the page."""
        if view.group and (view.group.too_late or view.group.messages):
            return replace(view, blocks=tuple(each for each in view.blocks if each in view.page))
        return view

    def extras(self) -> list[Extra]:
        return [Extra("people", self._style.tr("Group"), self._open_group)] if self._group else []

    def news(self, before: View, view: View, sent: Command | None) -> GroupNews | None:
        style, was, group = self._style, before.group, view.group
        if not (was and group) or view.result != "ok":
            return None
        was_cut_off = self._is_cut_off
        self._is_cut_off = group.apart and (was_cut_off or was.waiting_for == "server")
        if group.too_late or self._has_lost_a_card(before, view, sent):
            words = style.tr("Someone was a moment quicker, and took a card.")
            return GroupNews(words, "cards", is_spoken=True)
        if group.decided:
            words = style.tr("The group chose: {choice}").format(choice=group.decided)
            return GroupNews(words, "tick", is_spoken=True)
        if was_cut_off and not group.apart:
            return GroupNews(style.tr("You are back with your group"), "people")
        if len(group.readers) != len(was.readers):
            return GroupNews(avatars.head_count(style, len(group.readers)), "people")
        return None

    def spoken(
        self, before: View, view: View, news: GroupNews | None, page: Callable[[], str]
    ) -> str:
        """The words to read aloud in place of the view's own, or none if those will do."""
        is_new_pause = pause_of(view) != pause_of(before)
        asking = self._asking(view.group) if view.group and is_new_pause else ""
        told = news.words if news and news.is_spoken else ""
        if not (told or asking):
            return ""
        unread = [words for each in self._unread for words in each.paragraphs]
        hand = [card.name for card in self._overlay.cards(view.hand.cards if view.hand else ())]
        story = page() if view.blocks or view.choices else ""
        return "\n".join(filter(None, [told, *unread, story, *hand, asking]))

    def deliver(self) -> None:
        """Opens the first unread message, which stays until it is closed."""
        overlay, unread = self._overlay, self._unread
        if unread and not any(isinstance(s, MessageSheet) for s in overlay.children):
            message, size = unread[0], (overlay.width, overlay.height)
            put_away = partial(self._put_away, message.number)
            overlay.open(MessageSheet(self._style, size, message, put_away))

    def prompt(self, view: View, width: float) -> Box | None:
        """The answer panel's prompt: how the group is getting on, and a way not to wait."""
        style, group = self._style, view.group
        if not (group and (group.waiting_for or group.voting)):
            return None
        metrics, line = style.metrics, partial(self._line, group, width)
        parts: list[Box] = [
            PolledBox(width, max(line(True).height, line(False).height), self._is_in_reach, line)
        ]
        if group.waiting_for != "server":
            progress = partial(self._progress, width)
            parts.append(PolledBox(width, progress(self._counts()).height, self._counts, progress))
        elif not metrics.cramped:
            parts.insert(0, Medallion(style, metrics.px(110), "wait"))
        if group.waiting_for:
            is_away = group.waiting_for == "server"
            words = style.tr("Go on alone") if is_away else style.tr("Go on without them")
            button = partial(PushButton, style, words, partial(self._send, GoAlone()), final=True)
            parts.append(button(weight="main" if is_away else "plain", width=width))
        return column(parts, metrics.gap, centred=True)

    @property
    def _group(self) -> GroupView | None:
        return self._context.visit.view.group

    @property
    def _unread(self) -> list[MessageView]:
        messages = self._group.messages if self._group else ()
        return [each for each in messages if each.number > self._read]

    def _has_lost_a_card(self, before: View, view: View, sent: Command | None) -> bool:
        """Whether the hand was dealt afresh because another reader took from it."""
        was, hand = before.hand, view.hand
        if not (was and hand and self._context.visit.story.program.is_group_deck(was.deck)):
            return False
        is_by_others = sent is None or (isinstance(sent, Pick) and bool(sent.cards))
        is_same_turn = was.deck == hand.deck and view.bag == before.bag and not view.blocks
        return is_by_others and is_same_turn and not set(was.cards) <= set(hand.cards)

    def _asking(self, group: GroupView) -> str:
        style = self._style
        return {
            "server": avatars.away(style),
            "readers": style.tr("Waiting for the others…"),
            "votes": style.tr("Your vote is in. Waiting for the others…"),
            None: style.tr("The group decides together") if group.voting else "",
        }[group.waiting_for]

    def _line(self, group: GroupView, width: float, is_in_reach: bool) -> Box:
        style, metrics, words = self._style, self._style.metrics, self._asking(group)
        if group.waiting_for and not is_in_reach:
            words = avatars.away(style)
        elif group.waiting_for == "server":
            words = style.tr("One moment…")
        font = Font(metrics.label if metrics.cramped else metrics.body, italic=True)
        return label(style, words, font, style.theme.ink, width, align="center")

    def _is_in_reach(self) -> bool:
        seat = self._membership.seat
        return bool(seat and seat.is_up)

    def _counts(self) -> tuple[int, int]:
        group = self._group
        return (group.arrived, max(group.needed, group.arrived)) if group else (0, 0)

    def _progress(self, width: float, counts: tuple[int, int]) -> Box:
        style, (done, total) = self._style, counts
        words = style.tr("{done} of {total}").format(done=done, total=total)
        said = label(style, words, Font(style.metrics.label, "sans"), style.theme.quiet, width)
        return column(
            [ready_marks(style, done, total, width), said], style.metrics.px(6), centred=True
        )

    def _put_away(self, number: int) -> None:
        self._read = number
        self.deliver()

    def _open_group(self) -> None:
        if (group := self._group) and (seat := self._membership.seat):
            sheet = GroupSheet(self._style, self._overlay.size, seat.code, group, self._leave)
            self._overlay.read_out(sheet, sheet.words)

    def _leave(self) -> None:
        self._membership.leave_soon()
        self._context.visit.send(LeaveGroup())
