"""Recognises things by sight, from a few pictures of each. Its libraries are the extra `vision`."""
