"""Accepting pages, or sending them back."""
