"""What a reader sees of the rest of their group: who is here, what they say, and waiting."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from kiosk.engine.commands import Command, GoAlone, LeaveGroup, Pick
from kiosk.engine.group.view import GroupView, MessageView
from kiosk.engine.view import View
from kiosk.ui.group import wording
from kiosk.ui.group.figures import tally
from kiosk.ui.group.sheets import GroupSheet, MessageSheet
from kiosk.ui.reading.bar import Extra
from kiosk.ui.reading.overlay import Overlay
from kiosk.ui.reading.visit import Visit
from kiosk.ui.style.kit import Kit
from kiosk.ui.typography.typeset import Font
from kiosk.ui.widgets.box import Box, column
from kiosk.ui.widgets.buttons import PushButton
from kiosk.ui.widgets.drawings import Medallion
from kiosk.ui.widgets.live import Live
from kiosk.ui.widgets.text import label


def pause_of(view: View) -> tuple[str | None, bool]:
    """All of a group that changes the dock. The counts in it look after themselves."""
    return (view.group.waiting_for, view.group.voting) if view.group else (None, False)


class News(NamedTuple):
    words: str
    icon: str
    is_spoken: bool = False
    """Who comes and goes never cuts off a story that is being read aloud."""


class Company:
    def __init__(self, visit: Visit, overlay: Overlay, send: Callable[[Command], object]) -> None:
        self._visit, self._overlay, self._send = visit, overlay, send
        group = self._group
        self._read = max((each.number for each in group.messages), default=0) if group else 0
        """The number of the last message that was put away."""
        self._is_cut_off = False

    def rebuild(self, kit: Kit) -> None:
        self._kit = kit

    def own_part(self, view: View) -> View:
        """Without the words that come from the group, which are shown apart from the page."""
        if view.group and (view.group.too_late or view.group.messages):
            return replace(view, blocks=tuple(each for each in view.blocks if each in view.page))
        return view

    def extras(self) -> list[Extra]:
        return [Extra("people", self._kit.say("Group"), self._open_group)] if self._group else []

    def news(self, before: View, view: View, sent: Command | None) -> News | None:
        kit, was, group = self._kit, before.group, view.group
        if not (was and group) or view.result != "ok":
            return None
        was_cut_off = self._is_cut_off
        self._is_cut_off = group.apart and (was_cut_off or was.waiting_for == "server")
        if group.too_late or self._has_lost_a_card(before, view, sent):
            words = kit.say("Someone was a moment quicker, and took a card.")
            return News(words, "cards", is_spoken=True)
        if group.decided:
            words = kit.say("The group chose: {choice}").format(choice=group.decided)
            return News(words, "tick", is_spoken=True)
        if was_cut_off and not group.apart:
            return News(kit.say("You are back with your group"), "people")
        if len(group.readers) != len(was.readers):
            return News(wording.head_count(kit, len(group.readers)), "people")
        return None

    def spoken(self, before: View, view: View, news: News | None, page: Callable[[], str]) -> str:
        """In place of the view's own words, or nothing where those will do."""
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
        """A message stays until it is put away, though the story moves on under it."""
        overlay, unread = self._overlay, self._unread
        if unread and not any(isinstance(s, MessageSheet) for s in overlay.children):
            message, size = unread[0], (overlay.width, overlay.height)
            put_away = partial(self._put_away, message.number)
            overlay.open(MessageSheet(self._kit, size, message, put_away))

    def prompt(self, view: View, width: float) -> Box | None:
        """For the dock: how the group is getting on, and a way not to wait for it."""
        kit, group = self._kit, view.group
        if not (group and (group.waiting_for or group.voting)):
            return None
        metrics, line = kit.metrics, partial(self._line, group, width)
        parts: list[Box] = [
            Live(width, max(line(True).height, line(False).height), self._is_in_reach, line)
        ]
        if group.waiting_for != "server":
            progress = partial(self._progress, width)
            parts.append(Live(width, progress(self._counts()).height, self._counts, progress))
        elif not metrics.cramped:
            parts.insert(0, Medallion(kit, metrics.px(110), "wait"))
        if group.waiting_for:
            is_away = group.waiting_for == "server"
            words = kit.say("Go on alone") if is_away else kit.say("Go on without them")
            go = partial(self._send, GoAlone())
            parts.append(
                PushButton(kit, words, go, weight="main" if is_away else "plain", width=width)
            )
        return column(parts, metrics.gap, centred=True)

    @property
    def _group(self) -> GroupView | None:
        return self._visit.station.view.group

    @property
    def _unread(self) -> list[MessageView]:
        messages = self._group.messages if self._group else ()
        return [each for each in messages if each.number > self._read]

    def _has_lost_a_card(self, before: View, view: View, sent: Command | None) -> bool:
        """A hand is dealt afresh as soon as another reader takes from it."""
        was, hand = before.hand, view.hand
        if not (was and hand and self._visit.station.story.program.is_group_deck(was.deck)):
            return False
        is_by_others = sent is None or (isinstance(sent, Pick) and bool(sent.cards))
        is_same_turn = was.deck == hand.deck and view.bag == before.bag and not view.blocks
        return is_by_others and is_same_turn and not set(was.cards) <= set(hand.cards)

    def _asking(self, group: GroupView) -> str:
        kit = self._kit
        return {
            "server": wording.away(kit),
            "readers": kit.say("Waiting for the others…"),
            "votes": kit.say("Your vote is in. Waiting for the others…"),
            None: kit.say("The group decides together") if group.voting else "",
        }[group.waiting_for]

    def _line(self, group: GroupView, width: float, is_in_reach: bool) -> Box:
        kit, metrics, words = self._kit, self._kit.metrics, self._asking(group)
        if group.waiting_for and not is_in_reach:
            words = wording.away(kit)
        elif group.waiting_for == "server":
            words = kit.say("One moment…")
        font = Font(metrics.label if metrics.cramped else metrics.body, italic=True)
        return label(kit, words, font, kit.theme.ink, width, align="center")

    def _is_in_reach(self) -> bool:
        seat = self._visit.seating.seat
        return bool(seat and seat.is_up)

    def _counts(self) -> tuple[int, int]:
        group = self._group
        return (group.arrived, max(group.needed, group.arrived)) if group else (0, 0)

    def _progress(self, width: float, counts: tuple[int, int]) -> Box:
        kit, (done, total) = self._kit, counts
        words = kit.say("{done} of {total}").format(done=done, total=total)
        said = label(kit, words, Font(kit.metrics.label, "sans"), kit.theme.quiet, width)
        return column([tally(kit, done, total, width), said], kit.metrics.px(6), centred=True)

    def _put_away(self, number: int) -> None:
        self._read = number
        self.deliver()

    def _open_group(self) -> None:
        visit, overlay = self._visit, self._overlay
        if (group := self._group) and (seat := visit.seating.seat):
            size = overlay.width, overlay.height
            overlay.open(sheet := GroupSheet(self._kit, size, seat.code, group, self._leave))
            visit.sound.say(sheet.words)

    def _leave(self) -> None:
        self._visit.seating.leave_soon()
        self._visit.station.send(LeaveGroup())
