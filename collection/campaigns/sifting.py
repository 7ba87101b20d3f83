"""Which sentences a campaign cannot take: those it has already, which could cross splits, and those it cannot print."""

import hashlib
from collections.abc import Iterable, Sequence

import regex

from collection.campaigns.models import Campaign, Dropped, Kind, Sentence, SplitBy
from handwriting.text.fonts import missing_characters
from handwriting.text.prompts import SourceSentence
from handwriting.text.reading import folded

SHORTEST = 4  # words: "He said." may be in any number of texts
_WORD = regex.compile(r"\w+")
_AT_ONCE = 900  # values in a query


def fingerprint(text: str) -> int | None:
    """The same for a sentence however it is spelled and punctuated."""
    words = _WORD.findall(folded(text))
    if len(words) < SHORTEST:
        return None
    return int.from_bytes(hashlib.sha256(" ".join(words).encode()).digest()[:8], signed=True)


def sifted(campaign: Campaign, documents: Sequence[Sequence[SourceSentence]]) -> list[list[Sentence]]:
    """Unsaved rows. A document may repeat itself, unless its pages can go to different splits."""
    missing = set(missing_characters("".join(set().union(*(own.text for document in documents for own in document)))))
    made = [
        [
            Sentence(position=position, text=own.text, translation=own.translation, fingerprint=fingerprint(own.text))
            for position, own in enumerate(document)
        ]
        for document in documents
    ]
    seen = _known(campaign, (row.fingerprint for rows in made for row in rows))
    for rows in made:
        for row in rows:
            if missing and not missing.isdisjoint(row.text):
                row.dropped = Dropped.UNPRINTABLE
            elif row.fingerprint is not None and row.fingerprint in seen:
                row.dropped = Dropped.REPEATED
            elif campaign.split_by == SplitBy.WRITER:
                seen.add(row.fingerprint)
        seen.update(row.fingerprint for row in rows if not row.dropped)
    return made


def _known(campaign: Campaign, fingerprints: Iterable[int | None]) -> set[int | None]:
    """A sentence that was dropped by hand counts, since it can be brought back."""
    wanted = [value for value in fingerprints if value is not None]
    rows = Sentence.objects.filter(document__campaign=campaign, document__kind=Kind.TEXT).order_by()
    rows = rows.filter(dropped__in=["", Dropped.BY_HAND])
    return set(
        (rows.filter(fingerprint__in=wanted) if len(wanted) < _AT_ONCE else rows).values_list("fingerprint", flat=True)
    )
