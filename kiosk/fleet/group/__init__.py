"""Keeps a group's shared state on the server, for the readings that are in it."""
