"""A card, and cards in a hand, the Bag and the Collection."""
