"""The claims of Galbraith and Lin."""

from .._registry import attributes

__getattr__, __dir__ = attributes("galbraith-lin")
