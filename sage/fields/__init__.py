"""Towers of finite fields, and the elements that formulas are written over."""
