"""How a group changes. These are pure, so whoever stores a group can try them again and again."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace

from kiosk.engine.group.model import Ballot, Barrier, Group
from kiosk.engine.group.operations import Request, with_member

GRACE = 30
"""Seconds of silence after which the others no longer wait for a reader."""


def answer(group: Group, request: Request) -> tuple[Group, bool]:
    """The group after a request, and whether what it asked for was granted."""
    reader, done = request.reader, group.member(request.reader).done
    for serial, operation in request.owed.items():
        if serial > done:
            group = operation.done(group, reader) if operation.fits(group, reader) else group
            group = with_member(group, reader, done=serial)
    granted = group
    for serial, operation in request.asked.items():
        if serial > done:
            if not operation.fits(granted, reader):
                return _ending_meetings(group), False
            granted = with_member(operation.done(granted, reader), reader, done=serial)
    return _ending_meetings(granted), True


def sweep(group: Group, silences: Mapping[str, float]) -> Group:
    """Gives up on readers, and on their cards, by the seconds since each was last heard."""
    for card, location in group.cards.items():
        if location.holder not in silences or location.reclaim is None:
            continue
        if location.holder and silences[location.holder] > location.reclaim:
            group = replace(group, cards={id: at for id, at in group.cards.items() if id != card})
            if location.role and group.member(location.holder).role == location.role:
                group = with_member(group, location.holder, role=None)
    for reader in group.present:
        if silences.get(reader, 0) > GRACE:
            group = leave(group, reader)
    return group


def leave(group: Group, reader: str) -> Group:
    """Marks a reader as absent. Their cards stay theirs until `sweep` reclaims them."""
    if not group.member(reader).present:
        return group
    claims = {name: c for name, c in group.claims.items() if c.finished or c.holder != reader}
    return _ending_meetings(replace(with_member(group, reader, present=False), claims=claims))


def winner(meeting: Barrier) -> tuple[Ballot | None, bool]:
    """The ballot that carries a vote, and whether lots had to decide."""
    ballots = [ballot for ballot in meeting.arrived.values() if ballot]
    votes = Counter(ballot.option for ballot in ballots)
    best = max(ballots, key=lambda ballot: (votes[ballot.option], ballot.lot), default=None)
    return best, bool(best) and list(votes.values()).count(max(votes.values())) > 1


def needed(group: Group, meeting: Barrier) -> int:
    """How many must arrive in all. A number is lowered for each reader who never will."""
    others = [member for reader, member in group.members.items() if reader not in meeting.arrived]
    coming = sum(member.present and not member.finished for member in others)
    within_reach = len(meeting.arrived) + coming
    if meeting.need is None:
        return within_reach
    return max(min(meeting.need, within_reach), meeting.need - (len(others) - coming))


def _ending_meetings(group: Group) -> Group:
    pending = {name: meeting for name, meeting in group.meetings.items() if not meeting.over}
    over = {name for name, each in pending.items() if len(each.arrived) >= needed(group, each)}
    places = {member.at for member in group.present.values() if not member.finished}
    if not over and len(places) > 1 and places <= pending.keys():
        # Readers on different paths would wait for each other for ever.
        over = {name for name in pending if name in places}
    ended = {name: replace(pending[name], over=True) for name in over}
    return replace(group, meetings={**group.meetings, **ended}) if ended else group
