"""Printable sheets of QR labels for a story."""
