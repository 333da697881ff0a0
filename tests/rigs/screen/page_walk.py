"""The inspector, for whole stories: `walk STEPS [all]` measures the pages of the one that is up.

The engine alone plays so many random steps. For each paragraph and choice that it met, the fullest
page that has it is then put on the real screen, or with `all`, every different page.
"""

import asyncio
import json
import re
from contextlib import ExitStack, nullcontext
from dataclasses import replace
from random import Random
from unittest import mock

from kiosk.engine import Reading, commands
from kiosk.visit.visit import AppliedStep, Visit, local_time
from kiosk.worlds.presenter import face_of
from kiosk.worlds.turns import HAND_SIZE
from tests.rigs.random_commands import any_command
from tests.rigs.screen import inspector, probe

CODES = [*(f"LOST-40{n}" for n in range(1, 7)), *(f"WHALE-{n}" for n in range(1, 4))]
LONGEST_READING = 150
WAYS_ON = ("Walk on", "The End")
"""Buttons that turn to another page of the same view."""


class PageWalk(inspector.Inspector):
    _worlds_tried = frozenset()

    def _obey(self, words, elapsed):
        if words[:1] != ["walk"]:
            return super()._obey(words, elapsed)
        self._walking = asyncio.ensure_future(self._walk(int(words[1]), "all" in words))
        return self._walking.add_done_callback(lambda task: print(_answer(task), flush=True))

    async def _walk(self, steps, is_exhaustive):
        from kiosk.ui.visit.screen import VisitScreen

        [root] = self._roots()
        context, membership = root._screen._context, root._screen._group._membership
        story, found = context.visit.story, {"pages": 0, "faults": {}}
        # Without a graphics card, drawing would be most of the cost.
        self._window.bind(on_draw=lambda _: True, on_flip=lambda _: True)
        _leave_cards_blank()
        for save, command in _worth_showing(story, steps, is_exhaustive):
            visit = Visit(story, save, context.bus, seed=0)
            screen = VisitScreen(replace(context, visit=visit), membership)
            screen._to_greet = False
            with _blank_pages(screen) if command else nullcontext():
                root.swap(root._style, screen)
            if command:
                visit.subscribe(screen.follow)
                visit.publish(AppliedStep(visit.reading.apply(command)))
                if not screen._content.children:
                    screen._redraw()
            for _ in range(5):
                await _pictures_arrive()
                found["pages"] += 1
                found["faults"] |= dict.fromkeys(self._faults(screen))
                if not _turn_page(screen):
                    break
        return found

    def _faults(self, screen):
        least = screen._style.metrics.least_touch
        for kind, finding in inspector.measure(screen, self._window.size):
            if kind == "faults":
                yield finding
            elif finding[1] < least and "Card" not in finding[0].split()[0].split("/")[:-1]:
                yield f"small: {finding[0]}"
        for each in screen.walk():
            if type(each).__name__ == "Scroller" and each.reach:
                texts = (getattr(w, "text", "") for part in each._parts for w in part.walk())
                words = " | ".join(text[:28] for text in texts if len(text) > 12)
                yield f"{each.reach} px hidden in {type(screen._play).__name__}: {words}"
        if screen._play.is_board(screen._page):
            yield from self._cut_cards(screen)

    def _cut_cards(self, screen):
        """Tries all of a world's cards on a full board, since random play meets only a few."""
        from kiosk.ui.worlds.board.face import Face

        game, board = screen._play._game_screen, screen._content
        world, (*_, width, height) = game.game.world, board._grid.places(HAND_SIZE)[0]
        if world.id in self._worlds_tried:
            return
        self._worlds_tried |= {world.id}
        for template in world.catalogue.values():
            face = Face(game.style, game.palette, face_of(world, template), (width, height))
            if any(getattr(each, "shortened", False) for each in face.walk()):
                yield f"shortened: {template.name}, in {world.id}"


def _blank_pages(screen):
    """The page before the command is measured in its own turn."""
    from kiosk.ui.toolkit.widgets.box import FadeIn

    patches = ExitStack()
    for play in screen._plays:
        patches.enter_context(mock.patch.object(play, "build", lambda _, room: FadeIn(*room)))
    return patches


def _leave_cards_blank():
    """What is printed on a card is part of its picture, and takes no room of its own."""
    from kiosk.ui.cards import card
    from kiosk.ui.toolkit.widgets.box import Box

    card.CardFront = lambda _, __, width, *___: Box(width, width * card.CARD_ASPECT)


def _answer(task):
    fault = task.exception()
    if fault:
        task.print_stack()
    return json.dumps({"pages": 0, "faults": [repr(fault)]} if fault else task.result())


async def _pictures_arrive():
    """A page is set again when it learns the shape of a picture."""
    from kiosk.ui.toolkit.style.pictures import Pictures

    code = Pictures._load.__code__
    while loading := [t for t in asyncio.all_tasks() if code in probe._awaited(t)]:
        await asyncio.wait(loading)


def _turn_page(screen):
    if screen._play._interludes:
        screen._play._carry_on()
        return True
    for button in screen.walk():
        if type(button).__name__ == "PushButton" and button.text in WAYS_ON:
            button.action()
            return True
    return False


def _worth_showing(story, steps, is_exhaustive):
    """Gives each page as a save, and the command that leads from it to the page."""
    fullest = {}
    for save, command, view in _random_steps(story, steps):
        parts = _parts(view)
        length = sum(len(part) + 30 for part in parts)
        for key in [parts] if is_exhaustive else parts:
            if length > fullest.get(key, (0,))[0]:
                fullest[key] = length, (save, command)
    return [(None, None), *{id(page): page for _, page in fullest.values()}.values()]


def _parts(view):
    if game := view.game:
        return (f"{game.world.id} {bool(game.table.result)} {len(game.table.hand)}",)
    is_aside = any(block.aside for block in view.blocks)
    words = [block.text or block.source or "" for block in view.page if block.aside == is_aside]
    if view.interrupted or not is_aside:
        words += [*view.choices, *(view.hand.cards if view.hand else ())]
    return tuple(re.sub(r"\d+", "0", each) for each in words)


def _random_steps(story, steps):
    chance, reading = Random(1), None
    for step in range(steps):
        if reading is None or reading.view.waiting == "end" or step % LONGEST_READING == 0:
            reading = Reading.start(story.program, step, local_time())
        trail, command = reading.trail(), any_command(reading, chance)
        if trail and trail.places and (command is None or chance.random() < 0.5):
            command = commands.Arrive(chance.choice(trail.places))
        elif command is None or chance.random() < 0.08:
            command = commands.Input("scan", chance.choice(CODES))
        if not isinstance(command, commands.Undo):
            save = reading.save()
            if (view := reading.apply(command)).result == "ok":
                yield save, command, view


if __name__ == "__main__":
    probe.Probe = PageWalk
    probe.main()
