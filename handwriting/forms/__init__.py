"""Printed forms: their layouts, the serials and codes on them, and the PDF of a kit."""
