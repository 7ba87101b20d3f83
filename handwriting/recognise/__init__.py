"""Baseline recognisers, which show that a corpus can be learned from, and their error rates."""
