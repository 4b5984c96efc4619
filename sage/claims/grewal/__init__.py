"""The claims of Grewal, Azarderakhsh, Longa, Hu and Jao."""

from .._registry import attributes

__getattr__, __dir__ = attributes("grewal")
