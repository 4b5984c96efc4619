"""Curves, their twists and groups, the curve record and the catalogue."""
