"""Giving an assignment its sheet: a serial, and the layout that its form calls for."""

from functools import lru_cache
from typing import Any, cast

import msgspec

from collection.campaigns.models import Form, Kind
from collection.kits.models import Assignment, Paper, Sheet
from handwriting.forms import designs, layout
from handwriting.forms.codes import new_serial

RULINGS = 25  # at least, on lined paper: as on a pad, however short the prompt


def new_sheet(assignment: Assignment) -> Sheet:
    """Not yet saved."""
    return Sheet(assignment=assignment, serial=new_serial(), content=_stored(assignment))


def issue_sheet(assignment: Assignment) -> Sheet:
    """A new serial, in place of any before it."""
    assignment.sheets.update(void=True)
    sheet = new_sheet(assignment)
    sheet.save()
    return sheet


@lru_cache
def writing_sheet(paper: str, lined: bool, lines: int = RULINGS) -> Any:
    return msgspec.to_builtins(layout.writing_layout(cast(layout.Paper, paper), lined=lined, lines=max(lines, RULINGS)))


def _stored(assignment: Assignment) -> Any:
    campaign, lined = assignment.kit.campaign, assignment.paper == Paper.LINED
    paper = cast(layout.Paper, campaign.paper_size)
    match assignment.kind, campaign.form:
        case Kind.PERSONAL, _:
            made = designs.questionnaire_layout(paper, assignment.prompt_page.line_count)
        case Kind.GRID, _:
            prompt = assignment.prompt
            made = designs.grid_layout(paper, len(prompt.tokens), rightwards=prompt.direction == "ltr")
        case Kind.TASK, form:
            made = designs.free_layout(paper, ruled=0.5 if form == Form.PARAGRAPHS else lined)
        case Kind.TEXT, Form.STRIPS:
            made = designs.ruled(designs.strips_layout(paper), lined)
        case Kind.TEXT, Form.PARAGRAPHS:
            lengths = [sum(len(token.text) + 1 for token in line) for line in assignment.prompt.lines]
            names = ["shared" if page == assignment.shared_page else "text" for page in assignment.prompt_pages]
            made = designs.ruled(designs.paragraphs_layout(paper, lengths, names), lined)
        case Kind.SHARED, _:
            made = designs.ruled(designs.paragraphs_layout(paper, [1], ["shared"]), lined)
        case _:
            return writing_sheet(paper, lined, campaign.lines_per_page)
    return msgspec.to_builtins(made)
