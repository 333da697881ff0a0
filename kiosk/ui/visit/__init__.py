"""The screen of a visit, which shows a story, a reign or a world."""
