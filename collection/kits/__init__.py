"""Kits: which scribe writes which page under which conditions, and on which sheet."""
