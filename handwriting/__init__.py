"""Text, forms, scans, ink and segmentation, as a plain library with no Django in it."""
