"""Simulated handwriting, sheets and scans with known truth, for the demo, the tests and training."""
