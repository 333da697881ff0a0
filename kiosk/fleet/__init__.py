"""Several kiosks, which meet on a NATS server."""
