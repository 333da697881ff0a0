"""Binding a card to a tag, a code, a phrase, a place or a prop."""
