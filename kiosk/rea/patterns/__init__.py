"""Authors' regular expressions: matching them safely, and making values that fit them."""
