"""The Rea language: source text in, a linked program and the author's diagnostics out."""
