"""One page, saved in each way that scanners and phones save it. Each name says what other tools get wrong."""

import io
import struct
import zlib

import numpy as np
import pillow_heif
from PIL import Image

from tests.support.paper import encoded

DPI = 200
# How a picture is stored, so that each EXIF orientation shows it upright.
STORED = {
    1: lambda page: page,
    2: np.fliplr,
    3: lambda page: np.rot90(page, 2),
    4: np.flipud,
    5: np.transpose,
    6: np.rot90,
    7: lambda page: np.rot90(page, 2).T,
    8: lambda page: np.rot90(page, 3),
}


def saved(picture, format_, **options):
    picture.save(file := io.BytesIO(), format_, **options)
    return file.getvalue()


def files_of(page):
    picture, white = Image.fromarray(page), Image.fromarray(page > 128)
    palette = picture.convert("RGB").quantize(16)
    pillow_heif.from_pillow(picture.convert("RGB")).save(heic := io.BytesIO(), quality=90)
    files = {
        "lzw.tif": saved(picture, "TIFF", compression="tiff_lzw"),
        "g4.tif": saved(white, "TIFF", compression="group4"),
        "sixteen-bits.tif": encoded(page.astype(np.uint16) * 257, "TIFF"),
        "palette.tif": saved(palette, "TIFF"),
        "palette.png": saved(palette, "PNG"),
        "alpha.png": encoded(np.dstack([np.zeros_like(page), 255 - page]), "PNG"),
        "cmyk.jpg": saved(picture.convert("CMYK"), "JPEG", quality=92),
        "phone.heic": heic.getvalue(),
        "chat.webp": saved(picture, "WEBP", quality=92),
        "paint.bmp": saved(picture, "BMP"),
        "jpeg.pdf": saved(picture, "PDF", resolution=DPI, quality=92),
        "ccitt.pdf": saved(white, "PDF", resolution=DPI),
        "flate.pdf": _pdf(page.shape, [_flate(page)]),
        "jbig2.pdf": _pdf(page.shape, [_jbig2(page <= 128)]),
        "rotated.pdf": _pdf(page.T.shape, [_flate(np.rot90(page))], "/Rotate 90"),
        "layered.pdf": _pdf(page.shape, [_flate(np.full_like(page[::4, ::4], page.max())), _stencil(page > 128)]),
    }
    for orientation, stored in STORED.items():
        (exif := Image.Exif())[274] = orientation
        files[f"orientation-{orientation}.jpg"] = encoded(stored(page).copy(), "JPEG", exif=exif, quality=92)
    return {name.replace(".", "-", 1) + name[name.index(".") :]: data for name, data in files.items()}


def _flate(grey):
    return grey.shape, "/ColorSpace /DeviceGray /BitsPerComponent 8 /Filter /FlateDecode", zlib.compress(grey.tobytes())


def _stencil(paper):
    """The ink's layer of a mixed raster page, at four times the resolution of the paper's."""
    return paper.shape, "/ImageMask true /Filter /FlateDecode", zlib.compress(np.packbits(paper, axis=1).tobytes())


def _jbig2(ink):
    """A page segment and one generic region, in the MMR coding, which is Group 4's."""
    tiff = saved(Image.fromarray(ink), "TIFF", compression="group4", strip_size=2**30)
    tags, (height, width) = Image.open(io.BytesIO(tiff)).tag_v2, ink.shape
    region = struct.pack(">4I2B", width, height, 0, 0, 0, 1) + tiff[tags[273][0] :][: tags[279][0]]
    segments = ((48, struct.pack(">4IBH", width, height, 0, 0, 0, 0)), (38, region))
    data = b"".join(struct.pack(">I3BI", n, kind, 0, 1, len(body)) + body for n, (kind, body) in enumerate(segments))
    return ink.shape, "/ColorSpace /DeviceGray /BitsPerComponent 1 /Filter /JBIG2Decode", data


def _pdf(shape, images, more=""):
    height, width = (side * 72 / DPI for side in shape)
    names = " ".join(f"/I{n} {5 + n} 0 R" for n in range(len(images)))
    drawn = f"{width} 0 0 {height} 0 0 cm " + " ".join(f"/I{n} Do" for n in range(len(images)))
    resources = f"/Resources << /XObject << {names} >> >>"
    objects = [
        ("/Type /Catalog /Pages 2 0 R", None),
        ("/Type /Pages /Kids [3 0 R] /Count 1", None),
        (f"/Type /Page /Parent 2 0 R /MediaBox [0 0 {width} {height}] {resources} /Contents 4 0 R {more}", None),
        ("", drawn.encode()),
        *((f"/Subtype /Image /Width {size[1]} /Height {size[0]} {keys}", data) for size, keys, data in images),
    ]
    pdf, places = b"%PDF-1.5\n", ""
    for number, (keys, data) in enumerate(objects, 1):
        places += f"{len(pdf):010} 00000 n \n"
        body = f"<< {keys} /Length {len(data)} >>\nstream\n".encode() + data + b"\nendstream" if data else None
        pdf += f"{number} 0 obj\n".encode() + (body or f"<< {keys} >>".encode()) + b"\nendobj\n"
    count = len(objects) + 1
    table = f"xref\n0 {count}\n0000000000 65535 f \n{places}trailer\n<< /Size {count} /Root 1 0 R >>\n"
    return pdf + f"{table}startxref\n{len(pdf)}\n%%EOF\n".encode()
