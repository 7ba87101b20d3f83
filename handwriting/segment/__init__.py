"""Finds the lines and words of a page, and aligns them with its prompt."""
