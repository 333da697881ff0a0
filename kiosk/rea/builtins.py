"""The names of the built-in functions, and how many unnamed arguments each takes."""

ANY = 1 << 30

ARITY: dict[str, tuple[int, int]] = {
    name: arity
    for arity, names in {
        (0, 0): "turns snapshot choice_count reader_count now today",
        (0, 1): "elapsed",
        (0, ANY): "[]",
        (1, 1): """
            length upper lower trim abs floor ceil shuffle sort number string boolean integer
            visited visit_count drawn held achieved eligible dice seed select has readers_in_role
            datetime duration parseDate dayOfWeek plural ordinal calendar
        """,
        (1, 2): "round split join formatNumber formatDate formatTime formatDateTime",
        (1, ANY): "min max",
        (2, 2): "@ contains random append remove circle buffer within",
        (2, 3): "slice dateDiff dateAdd",
        (2, ANY): "path",
        (3, 3): "replace clamp between",
        (3, ANY): "area",
    }.items()
    for name in names.split()
}

RANDOM = frozenset({"random", "shuffle", "dice", "seed"})
"""Those that move the reading's random stream."""

CLOCKS = frozenset({"now", "today", "elapsed"})

MUTATORS = frozenset({"append", "remove"})
"""Those that change their first argument when they stand alone as a command."""
