"""The index of accepted words, each with its ink."""

import zlib

import numpy as np
import regex
from numpy.typing import NDArray

from annotation.truth.models import Sample
from handwriting.editing.surface import Surface
from handwriting.page import Page

_PUNCTUATION = regex.compile(r"\A\p{P}+(?=.*\w)|(?<=\w.*)\p{P}+\Z")


def samples_of(page: Page, surface: Surface, **owner: int) -> list[Sample]:
    """Not yet saved."""
    rows, texts = [], page.texts
    for line in page.lines:
        for word in line.words:
            if not (ink := surface.held_by(word)).any():
                continue
            picture, (left, top) = surface.picture(ink)
            sides = [np.array(own.outline)[:, 0] / surface.scale[0] - left for own in word.characters]
            rows.append(
                Sample(
                    word=word.id[:60],
                    line=line.id[:60],
                    row=line.prompt_line,
                    text=bare(texts[word.id]),
                    status=word.status,
                    trusted=word.vouched_by == "machine" and not word.doubtful,
                    box=[left, top, *picture.shape[::-1]],
                    bits=zlib.compress(np.packbits(picture).tobytes()),
                    shapes="|".join(["", *(shape_key(own.text, own.position) for own in word.characters), ""]),
                    cuts=[[max(round(own.min()), 0), round(own.max()) + 1] for own in sides],
                    **owner,
                )
            )
    return rows


def picture_of(box: list[int], bits: bytes | memoryview) -> NDArray[np.uint8]:
    return np.unpackbits(np.frombuffer(zlib.decompress(bits), np.uint8), count=box[2] * box[3]).reshape(box[3], box[2])


def bare(text: str) -> str:
    return _PUNCTUATION.sub("", text[:100])


def shape_key(text: str, position: str) -> str:
    """Vowel marks make no other shape."""
    return f"{text[:1].replace('|', '/')}:{position}"
