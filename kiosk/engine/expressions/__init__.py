"""Evaluates expressions, with their built-in functions and paths."""
