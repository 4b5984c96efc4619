"""The generator: from traced formulas to a C library."""
