"""Text and paper for tests."""

import io

import numpy as np
import pypdfium2
from PIL import Image

from handwriting.forms.codes import new_serial
from handwriting.forms.kit import KitPage
from handwriting.forms.layout import writing_layout
from handwriting.simulate.sheet import fill_sheet
from handwriting.text.prompts import prompt_from_text

ARABIC = """جلس الوراق في دكانه ينسخ
كتابا قديما عن النجوم والبحار.
وكان تلميذه يرتب الأقلام ويصب
الحبر في الدواة كل صباح.
ثم جاء مسافر من مدينة
بعيدة يطلب نسخة جديدة منه."""
ENGLISH = """The copyist opened his shop
before the market grew loud.
His pupil mixed fresh ink
and trimmed a dozen pens."""


def sheet(text=ARABIC, *, lined=False):
    return KitPage(prompt_from_text(text), new_serial(), writing_layout("a4", lined=lined), "header", "conditions")


def encoded(greys, format_, **options):
    first, *rest = map(Image.fromarray, greys if isinstance(greys, list) else [greys])
    file = io.BytesIO()
    first.save(file, format_, **({"save_all": True, "append_images": rest} if rest else {}), **options)
    return file.getvalue()


def printed_sheets(pdf, dpi):
    """The writing sheets of a kit's PDF, as a printer would give them."""
    with pypdfium2.PdfDocument(pdf) as document:
        return [page.render(scale=dpi / 72, grayscale=True).to_numpy().copy() for page in list(document)[2::2]]


def written_on(printed, lines, dpi, seed=1):
    """A printed sheet with these lines in a simulated hand."""
    ink = fill_sheet(sheet("\n".join(lines)), seed=seed, dpi=dpi).truth > 0
    return np.where(ink, np.uint8(0), printed)
