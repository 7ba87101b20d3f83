"""The operations on lines and regions, and on the order of things."""

import numpy as np

from handwriting.editing import aligning
from handwriting.editing import operations as op
from handwriting.editing.desk import Desk, gone, new_id, no_ink, vouch
from handwriting.editing.surface import Mask
from handwriting.page import Line, Point, Region, Word


def add_line(desk: Desk, act: op.AddLine) -> None:
    ink = picked(desk, act.outline)
    for line, word in desk.holders(ink):
        desk.set_ink(word, desk.ink(word) & ~ink)
        if not desk.ink(word).any():
            line.words.remove(word)
            desk.touch(line)
    aligning.add_words(desk, new_line(desk, ink), ink)


def new_line(desk: Desk, ink: Mask, region: Region | None = None) -> Line:
    """In the region that it lies in, or else that of the nearest line, and in its place from the top."""
    y, regions = desk.surface.ys[ink].mean() * desk.surface.scale[1], desk.page.regions
    region = region or next(
        (own for own in regions if 2 * (desk.surface.inside(own.outline) & ink).sum() > ink.sum()), None
    )
    if region is None:
        near = desk.nearest_line(ink, desk.page.lines)
        region = desk.line(near.id)[0] if near else _text_region(desk)
    line = Line(id=new_id("z"))
    region.lines.insert(
        sum(bool(np.mean(other.outline, axis=0)[1] < y) for other in region.lines if other.outline), line
    )
    return line


def _text_region(desk: Desk, but: Region | None = None) -> Region:
    region = next((own for own in desk.page.regions if own.kind == "text" and own is not but), None)
    if region is None:
        desk.page.regions.insert(0, region := Region(id=new_id("r")))
    return region


def split_line(desk: Desk, act: op.SplitLine) -> None:
    line, word = desk.word(act.word)
    region, at = desk.line(line.id)[0], line.words.index(word)
    second = Line(id=new_id("z"), words=line.words[at:], attributes=dict(line.attributes))
    region.lines.insert(region.lines.index(line) + 1, second)
    line.words = line.words[:at]
    desk.touch(line)
    desk.touch(second)


def merge_lines(desk: Desk, act: op.MergeLines) -> None:
    (_, line), (_, other) = desk.line(act.line), desk.line(act.other)
    if other is not line:
        words, other.words = other.words, []
        for word in words:
            aligning.place(desk, line, word) if desk.ink(word).any() else line.words.append(word)
        desk.touch(line)
        aligning.realign(desk, line)


def reshape(desk: Desk, act: op.Reshape) -> None:
    _, part = desk.part(act.id)
    outline, ink = desk.in_frame(act.outline), desk.surface.inside(act.outline)
    if isinstance(part, Word):
        desk.give(ink, part)
        desk.set_ink(part, ink)
        desk.keep_outline(part, outline)
        desk.touch(desk.word(part.id)[0])
        vouch(part)
    elif isinstance(part, Line):
        gained = picked(desk, act.outline) & ~desk.line_ink(part)
        for word in part.words:
            desk.set_ink(word, desk.ink(word) & ink)
        if gained.any():
            desk.give(gained, word := desk.new_word(confidence=0.0))
            aligning.place(desk, part, word)
        aligning.realign(desk, part)
    else:
        part.outline = outline
        _gather(desk, part)


def delete(desk: Desk, act: op.Delete) -> None:
    holder, part = desk.part(act.id)
    if isinstance(part, Word):
        desk.touch(desk.word(part.id)[0])
    elif isinstance(part, Region) and part.lines:
        _text_region(desk, part).lines += part.lines
    holder.remove(part)


def move(desk: Desk, act: op.Move) -> None:
    holder, part = desk.part(act.id)
    place = holder.index(part)
    holder.insert(max(place + act.by, 0), holder.pop(place))


def add_region(desk: Desk, act: op.AddRegion) -> None:
    desk.page.regions.append(region := Region(id=new_id("r"), kind=act.kind, outline=desk.in_frame(act.outline)))
    _gather(desk, region)


def _gather(desk: Desk, region: Region) -> None:
    """The words inside a region become its own, so that a note in the margin parts from the line beside it."""
    inside = desk.surface.inside(region.outline)
    for line in [line for own in desk.page.regions if own is not region for line in own.lines]:
        if words := [word for word in line.words if 2 * (desk.ink(word) & inside).sum() > desk.ink(word).sum()]:
            line.words = [word for word in line.words if word not in words]
            new = new_line(desk, np.logical_or.reduce(list(map(desk.ink, words))), region)
            new.words, new.attributes, new.outline = words, dict(line.attributes), words[0].outline
            desk.touch(line)
            desk.touch(new)


def set_kind(desk: Desk, act: op.SetKind) -> None:
    if not isinstance(region := desk.part(act.region)[1], Region):
        raise gone()
    region.kind = act.kind


def type_text(desk: Desk, act: op.TypeText) -> None:
    if isinstance(part := desk.part(act.id)[1], Word):
        raise gone()
    aligning.type_text(desk, part, act.text)


def picked(desk: Desk, outline: list[Point]) -> Mask:
    if not (ink := desk.surface.inside(outline)).any():
        raise no_ink()
    return ink
