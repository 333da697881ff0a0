"""Compiles each family of Rea's commands to instructions."""
