"""Finds what is legal in a story, but will not do what its author hopes."""
