"""Swipe play: a reign's cards and meters, and the pages around it."""
