"""Writes the NATS server's configuration, accounts and certificates."""
