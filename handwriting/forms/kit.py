"""The PDF of a kit: a cover, and for each page a prompt to copy from and a sheet to write on."""

from collections.abc import Sequence
from itertools import pairwise, zip_longest

from msgspec import Struct

from handwriting.forms.captions import LARGEST, LINE_HEIGHT, fit_caption, fit_paragraph
from handwriting.forms.codes import Kind, Payload, encode_payload
from handwriting.forms.layout import Box, Layout
from handwriting.forms.printer import Printer
from handwriting.page import Direction, Prompt
from handwriting.text.prompts import direction_of, line_text
from handwriting.text.shaping import shape

PROMPT_SIZE = 6.0  # mm to the em (17 pt): dots and vowel marks can be told apart at arm's length
CAPTION_SIZE = 5.2  # mm to the em (15 pt), for text that is printed on the sheet
COVER_PITCH = 10.0  # mm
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
    captions: list[str] = []  # one for each area, if the layout prints its text on the sheet


class Cover(Struct, frozen=True):
    """The top sheet of a kit."""

    first: KitPage
    title: str
    rows: list[str]
    language: str


def kit_pdf(pages: Sequence[KitPage | Cover], *, kinds: Sequence[Kind] = (Kind.PROMPT, Kind.SHEET)) -> bytes:
    """Each page's prompt, unless that is on its sheet, and its sheet. The same pages always give the same bytes."""
    printer = Printer(title=(pages[0].first if isinstance(pages[0], Cover) else pages[0]).serial)
    for item in pages:
        page = item.first if isinstance(item, Cover) else item
        for kind in [Kind.COVER] if isinstance(item, Cover) else kinds:
            if kind is Kind.PROMPT and (page.captions or not page.prompt.lines):
                continue
            printer.start_page(page.layout.width, page.layout.height)
            _print_margins(printer, page, kind)
            if isinstance(item, Cover):
                _print_cover(printer, item)
            elif kind is Kind.PROMPT:
                _print_prompt(printer, page.prompt, page.layout.areas[0].box)
            else:
                _print_areas(printer, page)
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
    for text, top in () if kind is Kind.COVER else ((page.header, header.top), (page.conditions, middle)):
        caption = fit_caption(text, header.width, header.height / 2)
        pitch = header.height / 2 / max(len(caption.rows), 1)
        for index, row in enumerate(caption.rows):
            baseline = top + (index + 0.5) * pitch + BASELINE * caption.size
            printer.text(row, centre - row.width * caption.size / 2, baseline, caption.size)
    centre, middle = layout.footer.centre
    if kind is not Kind.COVER:
        printer.label(page.serial, centre, middle + BASELINE * SERIAL_SIZE, SERIAL_SIZE)


def _print_areas(printer: Printer, page: KitPage) -> None:
    for area, text in zip_longest(page.layout.areas, page.captions):
        for ruling in area.rulings:
            printer.rule((ruling.left, ruling.y), (ruling.right, ruling.y), width=RULE_WIDTH, grey=RULING_GREY)
        for start, end in pairwise([*area.frame.quad, area.frame.quad[0]] if area.frame else []):
            printer.rule(start, end, width=RULE_WIDTH, grey=RULING_GREY)
        if area.caption and text:
            direction = page.prompt.direction
            _print_paragraph(printer, text, area.caption, direction, page.prompt.language, CAPTION_SIZE)


def _print_cover(printer: Printer, cover: Cover) -> None:
    layout, direction = cover.first.layout, direction_of(" ".join(cover.rows))
    top, bottom = layout.header.bottom + PROMPT_INSET, layout.footer.top - PROMPT_INSET
    pitch = min(COVER_PITCH, (bottom - top) / (len(cover.rows) + 2))
    for row, text in enumerate([cover.title, "", *cover.rows]):
        box = Box(2 * PROMPT_INSET, top + row * pitch, layout.width - 2 * PROMPT_INSET, top + (row + 1) * pitch)
        _print_paragraph(printer, text, box, direction, cover.language, LARGEST if row else PROMPT_SIZE)


def _print_paragraph(printer: Printer, text: str, box: Box, direction: Direction, language: str, size: float) -> None:
    rows, size = fit_paragraph(text, direction, language, (box.width, box.height), size)
    top = box.centre[1] - len(rows) * size * LINE_HEIGHT / 2
    for index, row in enumerate(rows):
        left = box.left if direction == "ltr" else box.right - row.width * size
        printer.text(row, left, top + ((index + 0.5) * LINE_HEIGHT + BASELINE) * size, size)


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
