"""Readers of the corpus that share no code with the product."""
