"""Anonymous counts of visits, by day. They hold no value, position or time of day."""

from kiosk.station.journal.journal import Journal as Journal
