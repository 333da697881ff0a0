"""Carries out commands. `dispatcher` has the table of which function handles which."""
