"""`wayside play --group`: each command gets one view, once the group has answered."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from kiosk.cli.options import settings_or_exit
from kiosk.cli.output import exit_on, give_up
from kiosk.cli.play.player import Player
from kiosk.engine import Reading
from kiosk.engine.commands import Command, Follow, GoAlone, LeaveGroup, Sync
from kiosk.engine.presenters.group import notice
from kiosk.engine.view import Block, LinkView, View
from kiosk.fleet.group.blocking_client import BlockingClient
from kiosk.fleet.group.stored import LONGEST_NAME, GroupError, read_address
from kiosk.package.story import Story

WAITING = "Waiting for the server."
WAY_ON = "Go on alone"


@contextmanager
def joined_group(
    url: str, reader: str, story: Story, settings: Path | None
) -> Iterator[BlockingClient]:
    try:
        server, name = read_address(url)
    except ValueError as error:
        give_up(f"--group: {error}")
    if not reader.strip() or len(reader) > LONGEST_NAME or not reader.isprintable():
        give_up(f"--reader: give a name of up to {LONGEST_NAME} characters")
    # The site's password goes to the site's server, and to no other.
    if (site := settings_or_exit(settings).fleet).server == server.server:
        server = server.model_copy(update={"authority": site.authority}) if server.user else site
    with exit_on(GroupError), BlockingClient(server, story, name, reader) as client:
        yield client


class GroupPlayer(Player):
    def __init__(self, reading: Reading, client: BlockingClient) -> None:
        super().__init__(reading)
        self._client = client

    def open(self) -> View:
        opening = self.reading.view
        return _as_one([opening, *self._settle()], opening)

    def apply(self, command: Command) -> View:
        before = self._settle(read_anyway=True)
        if _is_held(self.reading.view) and command in _ways_on(command.at):
            command = GoAlone(at=command.at)
        answer = self.reading.apply(command)
        after = self._settle() if before else []  # The server is not waited for twice.
        return _as_one([*before, answer, *after], answer)

    def _print(self, view: View) -> None:
        """Prints a view, with a notice and a link for programs that know nothing of groups."""
        if _is_held(view):
            view = replace(
                view, blocks=(*view.blocks, notice(WAITING)), links=(LinkView(WAY_ON, ""),)
            )
        super()._print(view)

    def _settle(self, *, read_anyway: bool = False) -> list[View]:
        """Puts the reading's requests to the group until it has none, or the server is away."""
        views: list[View] = []
        while (group := self.reading.view.group) and (group.request or (read_anyway and not views)):
            if stored := self._client.ask(group.request):
                views.append(self.reading.apply(Sync(stored)))
            elif self._client.group_client.is_over:
                views.append(self.reading.apply(LeaveGroup()))
            else:
                break
        return views


def _is_held(view: View) -> bool:
    return bool(view.group and view.group.waiting_for == "server")


def _ways_on(at: int | None) -> tuple[Follow, ...]:
    return Follow(0, at=at), Follow(WAY_ON, at=at)


def _blocks_of(views: list[View]) -> Iterator[Block]:
    """Joins the views' blocks, less any message that this reader then reads in the story."""
    for index, view in enumerate(views):
        messages = view.group.messages if view.group else ()
        later = "\n".join(block.text for each in views[index + 1 :] for block in each.blocks)
        sent = (words for message in messages for words in message.paragraphs)
        repeated = [notice(words) for words in sent if f"\n{words}\n" in f"\n{later}\n"]
        yield from (block for block in view.blocks if block not in repeated)


def _as_one(views: list[View], answer: View) -> View:
    """Merges views into the last, with the news of all and the command's own result."""
    last = views[-1]
    groups = [view.group for view in views if view.group]
    too_late = any(group.too_late for group in groups)
    decided = next((group.decided for group in reversed(groups) if group.decided), None)
    return replace(
        last,
        result=answer.result,
        reason=answer.reason,
        card=answer.card,
        blocks=tuple(_blocks_of(views)),
        vibration=next((view.vibration for view in reversed(views) if view.vibration), ()),
        stopped=tuple(name for view in views for name in view.stopped),
        just_achieved=tuple(each for view in views for each in view.just_achieved),
        just_ended=next((view.just_ended for view in reversed(views) if view.just_ended), None),
        group=last.group and replace(last.group, too_late=too_late, decided=decided),
    )
