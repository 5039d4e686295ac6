"""Derivations for the selection chapter."""
