"""The devices: how each is doing, what it senses, and its settings."""
