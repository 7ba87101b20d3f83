"""Grey pixels as files: an exact one for a release, and a small one for a screen."""

import io

from PIL import Image

from handwriting.scans.decode import Grey
from handwriting.scans.resample import reduced

PREVIEW_QUALITY = 80  # JPEG: pencil is still easy to read


def tiff_bytes(grey: Grey, dpi: float | None) -> bytes:
    """A lossless LZW TIFF, with the same bytes for the same pixels, and no metadata but its resolution."""
    file = io.BytesIO()
    resolution = {"dpi": (dpi, dpi)} if dpi else {}
    Image.fromarray(grey).save(file, "TIFF", compression="tiff_lzw", **resolution)
    return file.getvalue()


def preview_bytes(grey: Grey, longest: int = 1600) -> bytes:
    """A JPEG whose longer side is at most `longest` pixels."""
    file = io.BytesIO()
    small, _ = reduced(grey, longest / max(grey.shape))
    Image.fromarray(small).save(file, "JPEG", quality=PREVIEW_QUALITY)
    return file.getvalue()
