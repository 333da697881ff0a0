"""Reading together. The engine asks, and the station answers.

A `Group` is all that its readers have in common. What a command does to it is a list of deeds,
which the view offers as a `Request`. The station puts that through `rules.answer`, stores the
outcome by compare-and-swap, and shows the reading the stored group with `Sync`.
"""
