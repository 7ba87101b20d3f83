"""A PDF that is drawn on in a layout's terms: millimetres from the top left corner, with y down."""

from functools import cache
from io import BytesIO

import numpy as np
import zxingcpp
from reportlab import rl_config
from reportlab.lib.units import mm
from reportlab.pdfgen.canvas import Canvas

from handwriting.forms.layout import Box
from handwriting.text.fonts import Font
from handwriting.text.shaping import Shaped

# ReportLab would spell every stream in ASCII, which makes a kit a quarter larger and twice as slow to save.
rl_config.useA85 = 0

_GLYPH_UNITS = 1000  # to the em: whole numbers of these are exact to 0.003 mm at the largest size that is printed
_GLYPH_REACH = 16 * _GLYPH_UNITS  # a form is clipped to its box, and the widest glyph, ﷽, is over 11 ems
_OPERATORS = {"move": "m", "line": "l", "curve": "c", "close": "h"}


class Printer:
    """Glyphs and codes are written as PDF operators, because ReportLab's path objects format numbers slowly."""

    def __init__(self, title: str) -> None:
        self._file = BytesIO()
        self._canvas = Canvas(self._file, invariant=True, pageCompression=True, pdfVersion=(1, 7))
        self._canvas.setTitle(title)
        self._canvas.setAuthor("")
        self._canvas.setSubject("")
        self._canvas.setCreator("Warraq")
        # A sheet printed on the back of its prompt could not be copied from it.
        self._canvas.setViewerPreference("Duplex", "Simplex")
        self._canvas.setViewerPreference("PrintScaling", "None")
        self._forms: dict[tuple[Font, int], str] = {}

    def start_page(self, width: float, height: float) -> None:
        self._canvas.setPageSize((width * mm, height * mm))
        self._canvas.transform(mm, 0, 0, -mm, 0, height * mm)

    def end_page(self) -> None:
        self._canvas.showPage()

    def finish(self) -> bytes:
        self._canvas.save()
        return self._file.getvalue()

    def block(self, box: Box) -> None:
        self._canvas.rect(box.left, box.top, box.width, box.height, stroke=0, fill=1)

    def rule(self, start: tuple[float, float], end: tuple[float, float], *, width: float, grey: float) -> None:
        """A straight line. `grey` runs from 0, black, to 1, white."""
        self._canvas.setLineWidth(width)
        self._canvas.setStrokeGray(grey)
        self._canvas.line(*start, *end)

    def qr_code(self, text: str, box: Box) -> None:
        code = zxingcpp.create_barcode(text, zxingcpp.BarcodeFormat.QRCode, ec_level="Q")
        dark = np.asarray(zxingcpp.write_barcode_to_image(code, add_quiet_zones=False)) == 0
        module = box.width / len(dark)
        rows, columns = np.nonzero(np.diff(dark, prepend=False, append=False))
        runs = zip(rows[::2].tolist(), columns[::2].tolist(), columns[1::2].tolist(), strict=True)
        # Filled as one path, the modules show no seams.
        path = " ".join(f"{start} {row} {stop - start} 1 re" for row, start, stop in runs)
        self._canvas.addLiteral(f"q {module:.5f} 0 0 {module:.5f} {box.left} {box.top} cm {path} f Q")

    def label(self, text: str, centre: float, baseline: float, size: float) -> None:
        """ASCII text that a PDF viewer can search for, which is not so of glyph outlines."""
        self._canvas.saveState()
        self._canvas.transform(1, 0, 0, -1, centre, baseline)
        self._canvas.setFont("Courier-Bold", size)
        self._canvas.drawCentredString(0, 0, text)
        self._canvas.restoreState()

    def text(self, line: Shaped, left: float, baseline: float, size: float) -> None:
        """A shaped line, with an em of `size` millimetres."""
        forms = [self._form(glyph.font, glyph.id) for glyph in line.glyphs]
        scale = size / _GLYPH_UNITS
        self._canvas.addLiteral(f"q {scale:.7f} 0 0 {-scale:.7f} {left:.3f} {baseline:.3f} cm")
        pen_x = pen_y = 0
        for glyph, form in zip(line.glyphs, forms, strict=True):
            x, y = round(glyph.x * _GLYPH_UNITS), round(glyph.y * _GLYPH_UNITS)
            if form:
                self._canvas.addLiteral(f"1 0 0 1 {x - pen_x} {y - pen_y} cm")
                self._canvas.doForm(form)
                pen_x, pen_y = x, y
        self._canvas.addLiteral("Q")

    def _form(self, font: Font, glyph: int) -> str | None:
        """The name of the object that holds a glyph's outline, once in the file; None for a space."""
        path = _glyph_path(font, glyph)
        if path and (font, glyph) not in self._forms:
            name = self._forms[font, glyph] = f"g{len(self._forms)}"
            self._canvas.beginForm(name, -_GLYPH_REACH, -_GLYPH_REACH, _GLYPH_REACH, _GLYPH_REACH)
            self._canvas.addLiteral(f"{path} f")
            self._canvas.endForm()
        return self._forms.get((font, glyph))


@cache
def _glyph_path(font: Font, glyph: int) -> str:
    return " ".join(
        " ".join([*(str(round(value * _GLYPH_UNITS)) for value in values), _OPERATORS[verb]])
        for verb, values in font.outline(glyph)
    )
