"""Uploads, and the matching of their pages to sheets."""
