"""Derivations for the regression chapter."""
