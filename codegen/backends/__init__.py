"""Lowering of kernels to the leaves of each back end."""
