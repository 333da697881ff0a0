"""The table on which a world is played."""
