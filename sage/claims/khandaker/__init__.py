"""The claims of Khandaker, Nanjo, Ghammam, Duquesne, Nogami and Kodera."""

from .._registry import attributes

__getattr__, __dir__ = attributes("khandaker")
