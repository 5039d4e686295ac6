"""Certified solvers: exact rationals where the answer is rational, balls where it is not.

Some take a start in floats, to save time. None needs it, and each certifies its own result, so a
fault in the reference cannot pass for the truth.
"""
