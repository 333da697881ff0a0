"""The board on which a world is played."""
