"""The PDF of a kit: for each page, a prompt to copy from and a sheet to write on."""

from collections.abc import Sequence

from msgspec import Struct

from handwriting.forms.captions import LINE_HEIGHT, fit_caption
from handwriting.forms.codes import Kind, Payload, encode_payload
from handwriting.forms.layout import Box, Layout
from handwriting.forms.printer import Printer
from handwriting.page import Prompt
from handwriting.text.prompts import line_text
from handwriting.text.shaping import shape

PROMPT_SIZE = 6.0  # mm to the em (17 pt): dots and vowel marks can be told apart at arm's length
PROMPT_PITCH = 12.0  # mm: short prompts stay together at the top, as they should be written
PROMPT_INSET = 10.0  # mm inside the writing area
NUMBER_SIZE = 3.2  # mm to the em (9 pt): small, so that no scribe copies the line numbers
NUMBER_GUTTER = 10.0  # mm: their column, which a rule sets off
TEXT_INDENT = 4.0  # mm from that rule
SERIAL_SIZE = 5.0  # mm to the em (14 pt): legible in a thumbnail, for typing in when the codes are lost
BASELINE = 0.25  # ems below the middle of a row: halfway between what Latin and Arabic need
RULE_WIDTH = 0.2  # mm: thinner than a pen's stroke
RULING_GREY = 0.6  # lighter than pencil, yet still a line after a laser printer's halftone
GUIDE_GREY = 0.8  # the lines that lead the eye along a prompt's rows


class KitPage(Struct, frozen=True):
    """One assignment's paper. The header and conditions are printed on the writing sheet too: put no name in them."""

    prompt: Prompt
    serial: str
    layout: Layout
    header: str = ""
    conditions: str = ""


def kit_pdf(pages: Sequence[KitPage], *, kinds: Sequence[Kind] = (Kind.PROMPT, Kind.SHEET)) -> bytes:
    """Each page's prompt and writing sheet, or only the `kinds` given. The same pages always give the same bytes."""
    if not pages:
        raise ValueError("A kit has at least one page.")
    printer = Printer(title=pages[0].serial)
    for page in pages:
        for kind in kinds:
            printer.start_page(page.layout.width, page.layout.height)
            _print_margins(printer, page, kind)
            if kind is Kind.PROMPT:
                _print_prompt(printer, page.prompt, page.layout.areas[0].box)
            else:
                _print_rulings(printer, page.layout)
            printer.end_page()
    return printer.finish()


def _print_margins(printer: Printer, page: KitPage, kind: Kind) -> None:
    layout = page.layout
    for code in layout.codes:
        printer.qr_code(encode_payload(Payload(page.serial, kind, code.corner)), code.box)
    for mark in layout.marks:
        printer.block(mark)
    header = layout.header
    centre, middle = header.centre
    for text, top in ((page.header, header.top), (page.conditions, middle)):
        caption = fit_caption(text, header.width, header.height / 2)
        pitch = header.height / 2 / max(len(caption.rows), 1)
        for index, row in enumerate(caption.rows):
            baseline = top + (index + 0.5) * pitch + BASELINE * caption.size
            printer.text(row, centre - row.width * caption.size / 2, baseline, caption.size)
    centre, middle = layout.footer.centre
    printer.label(page.serial, centre, middle + BASELINE * SERIAL_SIZE, SERIAL_SIZE)


def _print_rulings(printer: Printer, layout: Layout) -> None:
    for area in layout.areas:
        for ruling in area.rulings:
            printer.rule((ruling.left, ruling.y), (ruling.right, ruling.y), width=RULE_WIDTH, grey=RULING_GREY)


def _print_prompt(printer: Printer, prompt: Prompt, box: Box) -> None:
    """Numbered rows, from the side where the text starts. A line that is too long is set smaller, never wrapped."""
    left, right = box.left + PROMPT_INSET, box.right - PROMPT_INSET
    rightwards = prompt.direction == "ltr"
    edge, inwards = (left, 1) if rightwards else (right, -1)
    room = right - left - NUMBER_GUTTER - TEXT_INDENT
    pitch = min(PROMPT_PITCH, box.height / len(prompt.lines))
    full_size = min(PROMPT_SIZE, pitch / LINE_HEIGHT)
    number_size = min(NUMBER_SIZE, full_size)

    bottom = box.top + pitch * len(prompt.lines)
    for row in range(len(prompt.lines) + 1):
        y = box.top + pitch * row
        printer.rule((left, y), (right, y), width=RULE_WIDTH, grey=GUIDE_GREY)
    divider = edge + inwards * NUMBER_GUTTER
    printer.rule((divider, box.top), (divider, bottom), width=RULE_WIDTH, grey=RULING_GREY)

    start = divider + inwards * TEXT_INDENT
    for row, tokens in enumerate(prompt.lines):
        baseline = box.top + pitch * (row + 0.5) + BASELINE * full_size
        number = shape(str(row + 1), "ltr")
        printer.text(number, (edge + divider - number.width * number_size) / 2, baseline, number_size)
        line = shape(line_text(tokens), prompt.direction, language=prompt.language)
        size = full_size if line.width * full_size <= room else room / line.width
        printer.text(line, start if rightwards else start - line.width * size, baseline, size)
