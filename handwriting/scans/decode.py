"""Any scan or photograph, as grey pixels."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps

from handwriting.errors import InputError

Grey = NDArray[np.uint8]


@dataclass(frozen=True)
class Scan:
    grey: Grey
    dpi: float | None


def read_scans(source: Path | str | BinaryIO) -> Iterator[Scan]:
    import pi_heif

    pi_heif.register_heif_opener()
    try:
        with Image.open(source) as image:
            for index in range(image.n_frames if image.format == "TIFF" else 1):
                image.seek(index)
                image.draft("L", None)
                dpi = float(image.info.get("dpi", (0, 0))[0])
                yield Scan(np.asarray(ImageOps.exif_transpose(image).convert("L")), dpi if dpi >= 100 else None)
    except OSError as error:
        raise InputError("This file is not an image. Upload the scan itself.") from error
