"""Polynomial families, optimal-ate vectors and hard parts."""
