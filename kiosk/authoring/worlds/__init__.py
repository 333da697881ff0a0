"""Tools for the authors of worlds."""
