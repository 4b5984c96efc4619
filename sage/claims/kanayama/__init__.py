"""The claims of Kanayama, Teruya and Okamoto."""

from .._registry import attributes

__getattr__, __dir__ = attributes("kanayama")
