"""Derivations that prove what the notes get right and refute what they get wrong."""
