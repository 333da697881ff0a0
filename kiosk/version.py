"""Which release of Wayside this is."""


def version() -> str:
    from importlib import metadata  # Slow to import, and most commands never ask.

    return metadata.version("wayside")
