"""The data that a reading keeps between commands."""
