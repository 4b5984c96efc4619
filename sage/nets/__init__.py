"""Elliptic nets."""
