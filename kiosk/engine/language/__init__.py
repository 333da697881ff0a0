"""Values, and the expressions and built-in functions that work on them."""
