"""Tracing formulas to graphs, and the passes that run, count and prove them."""
