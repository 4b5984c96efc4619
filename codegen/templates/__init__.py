"""The fixed parts of a generated library: limb-level leaves, byte handling and the Makefile."""
