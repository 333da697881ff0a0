"""What lasts from visit to visit: the keys, the idle reset, the signs and access."""
