"""Derivations for the classification chapter."""
