"""The bus, its events, and one adapter for each device."""
