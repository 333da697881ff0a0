"""Anonymous counts of visits, by day. They hold no value, position or time of day."""

from kiosk.site.journal.journal import Journal

__all__ = ["Journal"]
