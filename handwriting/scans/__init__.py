"""From an uploaded file to a straight grey page: decoding, codes, registration and encoding."""
