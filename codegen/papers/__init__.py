"""The papers' tables, measured. Each module named for a paper has ``print_tables(backend)``."""
