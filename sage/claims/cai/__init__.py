"""The claims of Cai, Hu, Yao and Zhao."""

from .._registry import attributes

__getattr__, __dir__ = attributes("cai")
