"""Derivations for the gaussian chapter."""
