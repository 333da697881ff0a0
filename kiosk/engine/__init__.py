"""One reading of a story: commands in, views out, and no I/O."""
