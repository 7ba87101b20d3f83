"""Versions of each page's lines and words, and the job that makes the first."""
