"""A world's colours and pictures, and the small parts that are drawn in them."""
