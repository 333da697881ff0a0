"""The `wayside play` command, and its terminal and JSON front ends."""
