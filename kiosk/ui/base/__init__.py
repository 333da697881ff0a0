"""What every screen shares: its base class, the bar, the indicators and the preferences."""
