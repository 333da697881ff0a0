"""What goes when one unit takes another's place, by a restore or by a backup over an older one."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from kiosk.examples import examples
from kiosk.station.journal.tally import Measure
from kiosk.station.words import counted

Tables = Mapping[str, Sequence[Any]]
"""A database's rows, by table."""

_SETTINGS = {
    "place_overrides": "the places that staff have moved",
    "url_prefix": "the URL prefix",
    "round": "the opening round's ticks",
}


def lost_by_restore(old: Tables, new: Tables) -> list[str]:
    """In words for staff."""
    bindings = len(set(old["bindings"]) - set(new["bindings"]))
    visits = (_visits(old) - _visits(new)).total()
    here, there = dict(old["site"]), dict(new["site"])
    lost = {
        counted(bindings, "binding"): bindings,
        f"the counts of {counted(visits, 'visit')}": visits,
        **{
            words: name in here and here[name] != there.get(name)
            for name, words in _SETTINGS.items()
        },
    }
    return [words for words, is_lost in lost.items() if is_lost]


def wholly_lacking(
    old: Tables, old_stories: Sequence[str], new: Tables, new_stories: Sequence[str]
) -> list[str]:
    """What the old has and the new has none of, as when a unit has had to start afresh.

    Stories go by the names of their files.
    """
    had, has = _kinds(old, old_stories), _kinds(new, new_stories)
    return [kind for kind in had if had[kind] and not has[kind]]


def _kinds(tables: Tables, stories: Sequence[str]) -> dict[str, object]:
    return {
        "stories of its own": set(stories) - {path.name for path in examples()},
        "a PIN": "pin" in dict(tables["site"]),
        "bindings": tables["bindings"],
        "visit counts": tables["journal"],
    }


def _visits(tables: Tables) -> Counter[tuple[str, str]]:
    rows = (row for row in tables["journal"] if row[2] == Measure.VISITS)
    return Counter({(day, story): count for day, story, _, _, count in rows})
