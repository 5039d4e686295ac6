"""Certified solvers: exact rationals where the answer is rational, balls where it is not.

None of them needs the reference, so a fault there cannot pass for the truth.
"""
