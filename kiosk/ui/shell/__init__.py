"""What lasts from visit to visit: the root widget, the keys, the focus and the idle timers."""
