"""The forms that print their text on the sheet itself. Each keeps the writing sheet's margins, codes and marks."""

from collections.abc import Sequence

from msgspec.structs import replace

from handwriting.forms.layout import Area, Box, Layout, Paper, Ruling, writing_layout

STRIPS = 7
GRID = (7, 8)  # columns and rows
SIDE = 10.0  # mm from the paper's side to a frame
CLEARANCE = 1.5  # mm between print and an area: more than registration misses by
PITCH = 10.0  # mm between rulings


def paragraphs_layout(paper: Paper, lengths: Sequence[int], names: Sequence[str]) -> Layout:
    """KHATT's second and third pages: each paragraph in print, over a frame as large as its length calls for."""
    sheet, body = _blank(paper)
    areas, top = [], body.top
    for length, name in zip(lengths, names, strict=True):
        height = body.height * (length + 100) / (sum(lengths) + 100 * len(lengths))
        areas.append(_captioned(Box(body.left, top, body.right, top + height), 0.27 * height, name))
        top += height
    return replace(sheet, areas=areas)


def strips_layout(paper: Paper) -> Layout:
    """AltecOnDB's form: a printed line over each strip."""
    sheet, body = _blank(paper)
    return replace(sheet, areas=[_captioned(cell, 10, "text") for cell in _cells(body, 1, STRIPS)])


def free_layout(paper: Paper, *, ruled: float = 0) -> Layout:
    """A task, and the rest of the sheet to answer it on, of which the lower share `ruled` has rulings."""
    sheet, body = _blank(paper)
    area = _captioned(body, 20, "free")
    return replace(sheet, areas=[_with_rulings(area, ruled)])


def ruled(layout: Layout, share: float) -> Layout:
    return replace(layout, areas=[_with_rulings(area, share) for area in layout.areas])


def _with_rulings(area: Area, share: float) -> Area:
    box = area.box
    heights = (box.bottom - PITCH * (row + 0.5) for row in reversed(range(int(box.height * share / PITCH))))
    return replace(area, rulings=[Ruling(box.left, box.right, round(y, 2)) for y in heights])


def grid_layout(paper: Paper, count: int, *, rightwards: bool) -> Layout:
    """A cell for each isolated letter or digit, with its model above it."""
    sheet, body = _blank(paper)
    cells = sorted(_cells(body, *GRID), key=lambda cell: (cell.top, cell.left if rightwards else -cell.left))
    return replace(sheet, areas=[_captioned(cell, 9, "cell") for cell in cells[:count]])


def questionnaire_layout(paper: Paper, count: int) -> Layout:
    """KHATT's first page: a box for each personal detail."""
    sheet, body = _blank(paper)
    areas = [
        replace(_captioned(cell, 10, "personal"), personal=True) for cell in _cells(body, 1, max(count, 7))[:count]
    ]
    return replace(sheet, areas=areas)


def _blank(paper: Paper) -> tuple[Layout, Box]:
    sheet = writing_layout(paper, lined=False)
    box = sheet.areas[0].box
    return sheet, Box(SIDE, box.top, sheet.width - SIDE, box.bottom)


def _cells(body: Box, columns: int, rows: int) -> list[Box]:
    width, height = body.width / columns, body.height / rows
    return [
        Box(left, top, left + width, top + height)
        for top in (body.top + row * height for row in range(rows))
        for left in (body.left + column * width for column in range(columns))
    ]


def _captioned(whole: Box, caption_height: float, name: str) -> Area:
    frame = Box(whole.left + 1, whole.top + caption_height, whole.right - 1, whole.bottom - 1).grown(0)
    caption = Box(frame.left, whole.top, frame.right, frame.top).grown(0)
    return Area(frame.grown(-CLEARANCE), name, caption=caption, frame=frame)
