"""Frozen, numbered releases of a campaign's accepted pages."""
