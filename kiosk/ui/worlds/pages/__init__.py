"""The pages before and after a game, and its help."""
