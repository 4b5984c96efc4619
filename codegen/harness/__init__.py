"""The C that tests and times a generated library."""
