"""A person's corrections to a page, as operations that the editor, REST clients and benchmarks share."""
