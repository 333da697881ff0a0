"""Reading together: the engine asks for changes to a group, and its host makes them.

A `Group` is all that its readers have in common. What a command does to it is a list of
operations, which the view offers as a `Request`. The host puts that through `rules.answer`,
stores the outcome by compare-and-swap, and shows the reading the stored group with `Sync`.
"""
