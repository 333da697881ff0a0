"""Fonts for every script, and text broken into lines."""
