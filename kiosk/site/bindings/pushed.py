"""Bindings that come with a pushed story. They never displace one that was made on site."""

import sqlite3
from collections.abc import Collection, Sequence

from kiosk.engine.bindings import Binding, Bindings
from kiosk.site.bindings.names import described
from kiosk.site.bindings.store import stored_in, write_all


def lay(
    database: sqlite3.Connection, key: str, former: Collection[Binding], new: Sequence[Binding]
) -> tuple[list[Binding], list[str]]:
    """Replaces a story's `former` pushed bindings with `new`. One made on site always stays.

    Returns those that it added, which the next push may take away, and words for each clash.
    """
    stored, prefix = stored_in(database, key)
    site, leaving = Bindings(url_prefix=prefix), set(former)
    bound = {site.key(each.kind, each.value): each for each in stored if each not in leaving}
    added, clashes = [], []
    for binding in new:
        holder = bound.setdefault(site.key(binding.kind, binding.value), binding)
        if holder is binding:
            added.append(binding)
        elif holder.card != binding.card:
            clashes.append(
                f"The {described(holder)} stays bound to {holder.card}, as it was on site. "
                f"The push has it for {binding.card}."
            )
        elif holder.place != binding.place:
            clashes.append(f"The {described(holder)} stays where it was put on site.")
    write_all(database, key, bound.values())
    return added, clashes
