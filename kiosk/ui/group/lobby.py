"""Before a story for groups: read alone, start a group, or join one by its code."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal

from kiosk.fleet.group.groups import CODE_DIGITS
from kiosk.fleet.group.stored import GroupError, NoSuchGroupError, OtherStoryError
from kiosk.package.story import Story
from kiosk.tasks import Job
from kiosk.ui.base.bar import Extra
from kiosk.ui.base.screen import BaseScreen, Sheets
from kiosk.ui.group import avatars
from kiosk.ui.group.membership import GroupMembership
from kiosk.ui.group.pages import Pages
from kiosk.ui.guard import guarded
from kiosk.ui.toolkit.style.style import Style
from kiosk.ui.toolkit.widgets.box import Action, Box, FadeIn, Size


@dataclass(frozen=True)
class _State:
    page: Literal["asking", "typing", "gathering"]
    code: str = ""
    is_trying: bool = False
    trouble: GroupError | None = None
    readers: tuple[tuple[str, bool], ...] = ()
    """The name of each, and whether it is this visitor."""
    is_up: bool = True


class GroupLobby(BaseScreen):
    """The screen for forming a group. Taps queue work for `run`, and never wait."""

    _base_layer: FadeIn

    def __init__(
        self,
        membership: GroupMembership,
        story: Story,
        say: Callable[[str], None],
        begin: Action,
        back: Action,
    ) -> None:
        super().__init__()
        self._membership, self._story, self._say = membership, story, say
        self._begin, self._back = begin, back
        self._state, self._said = _State("asking"), ""
        self._jobs: asyncio.Queue[Callable[[], Job]] = asyncio.Queue()
        self.overlay = Sheets()

    async def run(self) -> None:
        """Does the queued work. Each job cancels the one that is still under way."""
        job = await self._jobs.get()
        async with asyncio.TaskGroup() as group:
            while True:
                task = group.create_task(job())
                job = await self._jobs.get()
                task.cancel()

    @property
    def awaits_others(self) -> bool:
        return self._state.page == "gathering"

    def rebuild(self, style: Style, size: Size) -> None:
        self._style, self.size = style, size
        self._draw(is_new=True)

    def _enter(self, state: _State) -> None:
        before, self._state = self._state, state
        if state != before:
            self._draw(is_new=state.page != before.page)

    def _draw(self, *, is_new: bool) -> None:
        has_trouble = self._state.trouble is not None or not self._state.is_up
        pages = Pages(self._style, (self.width, self.height), has_trouble)
        make = {"asking": self._asking, "typing": self._typing, "gathering": self._gathering}
        page, words = make[self._state.page](pages)
        if is_new:
            # The keys' ring keeps its place on one layer, and begins afresh on a new one.
            self.clear_widgets()
            self._base_layer = FadeIn(*self.size)
            self.add_widget(self._base_layer)
            self._base_layer.fade_in(page, calm=self._style.calm)
        self._base_layer.clear_widgets()
        self._base_layer.put(page)
        if words != self._said:
            self._said = words
            self._say(words)

    def _asking(self, pages: Pages) -> tuple[Box, str]:
        style = self._style
        title = style.tr("Read together?")
        words = self._remark() or style.tr(
            "This story can be shared, each at a screen of their own."
        )
        options = [
            Extra("people", style.tr("Start a group"), partial(self._try, None)),
            Extra("keyboard", style.tr("Join a group"), partial(self._leave_for, "typing")),
            self._alone(),
        ]
        page = pages.asking(title, words, options, self._back)
        return page, self._remark() or f"{title}\n{words}"

    def _typing(self, pages: Pages) -> tuple[Box, str]:
        code, back = self._state.code, partial(self._leave_for, "asking")
        words = self._remark() or self._style.tr("Type the code on your friend's screen.")
        page = pages.number_pad((code, CODE_DIGITS), words, self._press, self._erase, back)
        return page, self._remark() or avatars.spelt(code) or words

    def _gathering(self, pages: Pages) -> tuple[Box, str]:
        style, state = self._style, self._state
        words = style.tr("Friends join with it at another screen. Begin when all are here.")
        option = Extra("play", style.tr("Begin"), self._begin_together, urgent=True)
        if not state.is_up:
            words, option = avatars.away(style), self._alone()
        people = [avatars.person(style, name, is_me=is_me) for name, is_me in state.readers]
        page = pages.gathering(
            state.code, words, people, [option], partial(self._leave_for, "asking")
        )
        if len(people) > 1 and state.is_up:
            return page, avatars.head_count(style, len(people))
        return page, f"{avatars.code_title(style)}\n{avatars.spelt(state.code)}\n{words}"

    def _alone(self) -> Extra:
        go = partial(self._jobs.put_nowait, self._read_alone)
        return Extra("person", self._style.tr("Read alone"), go)

    def _remark(self) -> str:
        style = self._style
        match self._state.trouble:
            case NoSuchGroupError():
                return style.tr("No group has that code. Have another look, and try again.")
            case OtherStoryError():
                return style.tr("That group is reading another story.")
            case GroupError():
                return style.tr("The other screens are out of reach. Try again, or read alone.")
        return style.tr("One moment…") if self._state.is_trying else ""

    def _press(self, digit: str) -> None:
        state = self._state
        if not state.is_trying:
            self._enter(_State("typing", code := ("" if state.trouble else state.code) + digit))
            if len(code) == CODE_DIGITS:
                self._try(code)

    def _erase(self) -> None:
        if not self._state.is_trying:
            self._enter(_State("typing", self._state.code[:-1]))

    def _try(self, code: str | None) -> None:
        if not self._state.is_trying:
            self._enter(replace(self._state, is_trying=True, trouble=None))
            self._jobs.put_nowait(partial(self._join, code))

    def _leave_for(self, page: Literal["asking", "typing"]) -> None:
        self._jobs.put_nowait(self._membership.leave)
        self._enter(_State(page))

    async def _join(self, code: str | None) -> None:
        try:
            await self._membership.join(self._story, code)
        except GroupError as error:
            self._enter(replace(self._state, is_trying=False, trouble=error))
        if seat := self._membership.seat:
            seat.subscribe(guarded(self._follow_seat))
            self._follow_seat()

    def _follow_seat(self) -> None:
        seat, state = self._membership.seat, self._state
        if not (seat and self.parent and (state.is_trying or state.page == "gathering")):
            return
        if seat.begun:
            self._begin()
        else:
            present = seat.group.present if seat.group else {}
            readers = tuple((one.name or key, key == seat.reader) for key, one in present.items())
            self._enter(_State("gathering", seat.code, readers=readers, is_up=seat.is_up))

    def _begin_together(self) -> None:
        if seat := self._membership.seat:
            seat.begin()
        self._begin()

    async def _read_alone(self) -> None:
        await self._membership.leave()
        self._begin()
