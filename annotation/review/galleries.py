"""All samples of one word, one character shape or one prompt line, with the oddest first, and retagging them."""

from base64 import b64encode
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, cast

import cv2
import numpy as np
from django.db import transaction
from django.utils.translation import gettext as _
from numpy.typing import NDArray

from annotation.truth.drafts import applied
from annotation.truth.models import Sample, Version
from annotation.truth.samples import bare, picture_of, shape_key
from annotation.truth.services import add_version, editable
from collection.campaigns.models import Campaign
from collection.core.access import QC, require
from collection.core.errors import Refused
from collection.core.models import User
from collection.intake.models import Capture
from handwriting.editing import operations as op
from handwriting.errors import InputError
from handwriting.page import Status
from handwriting.recognise.features import SIDE, normalised, oddness
from handwriting.text.reading import clean_text

BATCH = 400  # samples that are ranked together, the newest first


@dataclass
class Item:
    key: str  # CAPTURE/WORD, CAPTURE/WORD/CHARACTER or CAPTURE/LINE
    status: str
    picture: NDArray[np.uint8]
    oddness: float = 0

    @property
    def capture(self) -> int:
        return int(self.key.split("/")[0])

    @property
    def part(self) -> str:
        return self.key.split("/")[1]

    @property
    def image(self) -> str:
        png = cv2.imencode(".png", 255 - 255 * np.pad(self.picture, 2), [cv2.IMWRITE_PNG_BILEVEL, 1])[1]
        return f"data:image/png;base64,{b64encode(png.tobytes()).decode()}"


def gallery(user: User, *, campaign: Campaign, batch: int | None = 0, **asked: Any) -> tuple[list[Item], bool]:
    """The items, and whether there is an older batch."""
    require(user, *QC)
    rows = Sample.objects.visible_to(user).filter(campaign=campaign)
    window = slice(BATCH * (batch or 0), BATCH * ((batch or 0) + 1) + 1)
    if word := bare(clean_text(asked.get("word") or "")):
        found = list(rows.filter(text=word)[window])
        items = [
            Item(f"{own.capture_id}/{own.word}", own.status, picture_of(own.box, own.bits)) for own in found[:BATCH]
        ]
    elif character := clean_text(asked.get("character") or ""):
        key = shape_key(character, asked.get("position") or "")
        found = list(rows.filter(shapes__contains=f"|{key}")[window])
        items = [item for own in found[:BATCH] for item in _characters(own, key)]
    elif asked.get("prompt_page"):
        found = []
        items = _lines(
            list(rows.filter(capture__assignment__prompt_page=asked["prompt_page"], row=asked.get("row") or 0))
        )
    else:
        return [], False
    square = [normalised(item.picture) if character_gallery(asked) else _squeezed(item.picture) for item in items]
    for item, odd in zip(items, oddness(square).tolist(), strict=True):
        item.oddness = round(odd, 3)
    return sorted(items, key=lambda item: -item.oddness), len(found) > BATCH


def character_gallery(asked: dict[str, Any]) -> bool:
    return bool(asked.get("character")) and not asked.get("word")


def retag(user: User, *, keys: Sequence[str], status: str = "", text: str = "", position: str = "") -> tuple[int, int]:
    """The pages that were changed, and those left alone because they are verified or have changed since.

    With nothing to change, the words are confirmed.
    """
    require(user, *QC)
    chosen: dict[int, list[list[str]]] = defaultdict(list)
    for number, *parts in (key.split("/") for key in keys):
        if not (
            number.isdecimal() and len(number) < 18 and len(parts) in (1, 2) and "".join(parts[1:] or "0").isdecimal()
        ):
            raise Refused(_("This is no key of a gallery's sample."), "keys")
        chosen[int(number)].append(parts)
    changed = 0
    for capture in Capture.objects.visible_to(user).filter(pk__in=chosen):
        try:
            with transaction.atomic():
                capture = editable(user, capture)
                page = cast(Version, capture.versions.last()).page
                lines = {line.id: [word.id for word in line.words] for line in page.lines}
                for name, *index in chosen[capture.pk]:
                    for word in lines.get(name, [name]):
                        page = applied(
                            capture, page, _operation(word, index, status, text * (name not in lines), position)
                        )
                changed += bool(add_version(capture, page, user))
        except Refused, InputError:
            continue
    return changed, len(chosen) - changed


def _operation(word: str, index: list[str], status: str, text: str, position: Any) -> op.Operation:
    if index and (text or position):
        return op.DescribeCharacter(word, int(index[0][:6]), text, position or None)
    return op.Describe(word, Status(status) if status else None, text or None)


def _characters(sample: Sample, key: str) -> list[Item]:
    picture = picture_of(sample.box, sample.bits)
    parts = enumerate(zip(sample.shapes.strip("|").split("|"), sample.cuts, strict=True))
    own = [(index, picture[:, left:right]) for index, (shape, (left, right)) in parts if shape.startswith(key)]
    return [Item(f"{sample.capture_id}/{sample.word}/{index}", sample.status, cut) for index, cut in own if cut.size]


def _lines(samples: Sequence[Sample]) -> list[Item]:
    lines: dict[str, list[Sample]] = defaultdict(list)
    for sample in samples:
        lines[f"{sample.capture_id}/{sample.line}"].append(sample)
    items = []
    for key, words in lines.items():
        boxes = np.array([word.box for word in words])
        origin = boxes[:, :2].min(axis=0)
        picture = np.zeros(((boxes[:, :2] + boxes[:, 2:]).max(axis=0) - origin)[::-1], np.uint8)
        for word, (left, top) in zip(words, boxes[:, :2] - origin, strict=True):
            picture[top:, left:][: word.box[3], : word.box[2]] |= picture_of(word.box, word.bits)
        items.append(Item(key, next((word.status for word in words if word.status != Status.OK), Status.OK), picture))
    return items


def _squeezed(picture: NDArray[np.uint8]) -> NDArray[np.float32]:
    square = np.asarray(cv2.resize(picture.astype(np.float32), (SIDE, SIDE), interpolation=cv2.INTER_AREA), np.float32)
    return square / max(square.max(), np.float32(1e-6))
