"""Readers and writers of the page type."""
