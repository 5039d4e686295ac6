"""Derivations for the calibration chapter."""
