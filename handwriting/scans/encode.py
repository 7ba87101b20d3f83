"""Grey pixels as files: an exact one for a release, and a small one for a screen."""

import io

from PIL import Image

from handwriting.scans.resample import Grey, reduced

PREVIEW_QUALITY = 80  # JPEG: pencil is still easy to read


def tiff_bytes(grey: Grey, dpi: float | None) -> bytes:
    """A lossless LZW TIFF, with the same bytes for the same pixels, and no metadata but its resolution."""
    file = io.BytesIO()
    resolution = {"dpi": (dpi, dpi)} if dpi else {}
    Image.fromarray(grey).save(file, "TIFF", compression="tiff_lzw", **resolution)
    return file.getvalue()


def preview_bytes(grey: Grey, longest: int = 1600, most_bytes: int | None = None) -> bytes:
    """A JPEG whose longer side is at most `longest` pixels. A grainy one is made coarser to fit `most_bytes`."""
    picture = Image.fromarray(reduced(grey, longest / max(grey.shape))[0])
    for quality in range(PREVIEW_QUALITY, 0, -15):
        picture.save(file := io.BytesIO(), "JPEG", quality=quality)
        if file.tell() <= (most_bytes or file.tell()):
            break
    return file.getvalue()
