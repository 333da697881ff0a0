"""The deck-building game: its catalogue, rules and checks. It does no I/O."""
