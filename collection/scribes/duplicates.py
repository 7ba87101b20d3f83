"""Noticing that a person may have registered before, at any site."""

from functools import lru_cache

import regex
from rapidfuzz import fuzz

from collection.scribes.models import Duplicate, Identity
from handwriting.text.reading import folded

ALIKE = 92  # of 100: a slip of one letter in a name of three parts
PHONE = 9  # digits that count, from the end: what comes before is the country's code or a zero
MOST = 5  # flags for one scribe


def flag_duplicates(identity: Identity) -> None:
    name, contact = name_key(identity.name), contact_key(identity.contact)
    others = Identity.objects.exclude(pk=identity.pk).exclude(name="").values_list("scribe", "name", "contact")
    alike = [
        Duplicate(scribe_id=identity.scribe_id, other_id=other)
        for other, other_name, other_contact in others
        if (contact and contact == contact_key(other_contact))
        or fuzz.ratio(name, name_key(other_name), score_cutoff=ALIKE)
    ]
    Duplicate.objects.bulk_create(alike[:MOST], ignore_conflicts=True)


@lru_cache(maxsize=20_000)
def name_key(name: str) -> str:
    """The same whatever the order of its parts, and whether "Abd" and "Abu" are joined to what follows."""
    joined = regex.sub(r"\b(عبد|ابو|abd|abdel|abdul|abu|al|el)[ -]+", r"\1", folded(name))
    return " ".join(sorted(regex.findall(r"\w+", joined)))


@lru_cache(maxsize=20_000)
def contact_key(contact: str) -> str:
    plain = folded(contact)
    digits = regex.sub(r"\D", "", plain)
    return plain if "@" in plain else digits[-PHONE:] * (len(digits) >= PHONE - 2)
