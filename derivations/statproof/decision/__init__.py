"""Derivations for the decision chapter."""
