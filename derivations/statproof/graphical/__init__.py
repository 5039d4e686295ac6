"""Derivations for the graphical chapter."""
