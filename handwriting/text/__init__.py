"""Prompt text: reading it, splitting it into sentences, tokens and pages, and shaping it for print."""
