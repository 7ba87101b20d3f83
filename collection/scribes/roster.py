"""Registering the scribes of a spreadsheet."""

from functools import cache
from typing import Any, NamedTuple

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.files import File
from django.db import transaction
from django.db.models import TextChoices
from django.utils import translation
from django.utils.translation import gettext as _

from collection.core.access import Role, require
from collection.core.errors import Refused, translated
from collection.core.models import Site, User
from collection.scribes.duplicates import contact_key, name_key
from collection.scribes.models import Education, Exposure, Gender, Handedness, Identity
from collection.scribes.services import register
from handwriting.errors import InputError
from handwriting.text.reading import MAX_BYTES, folded, plain_digits
from handwriting.text.tables import read_spreadsheet

MOST_ROWS = 2000
SHOWN = 50  # errors
HEADINGS = {
    "name": ("full name", "scribe", "الاسم", "الاسم الكامل", "اسم"),
    "contact": ("phone or e-mail", "phone", "mobile", "telephone", "phone number", "الهاتف", "رقم الهاتف", "الجوال"),
    "email": ("e-mail address", "البريد", "البريد الإلكتروني"),
    "origin": ("country", "country of upbringing", "البلد", "الدولة", "بلد النشأة"),
    "education": ("التعليم", "المؤهل"),
    "handedness": ("hand", "writing hand", "اليد", "يد الكتابة"),
    "gender": ("sex", "الجنس"),
    "age": ("العمر", "السن"),
    "exposure": (),
}
_CHOICES: dict[str, type[TextChoices]] = {
    "education": Education,
    "handedness": Handedness,
    "gender": Gender,
    "exposure": Exposure,
}
_ALSO = {  # besides a choice's value and its label in each language
    "female": "f, woman, أنثى, امرأة",
    "male": "m, man, ذكر, رجل",
    "right": "r, right-handed, يمين, يمنى, اليمنى, أيمن",
    "left": "l, left-handed, يسار, يسرى, اليسرى, أعسر, أيسر",
    "both": "ambidextrous, كلتاهما",
    "primary": "elementary, ابتدائي",
    "secondary": "high school, ثانوي",
    "university": "college, bachelor, جامعي, جامعة",
}


class Roster(NamedTuple):
    registered: list[str]  # subject ids
    known: int


def import_roster(user: User, *, site: Site, file: File) -> Roster:
    """All of its rows or none. A person whom the site has already is left alone, so it can be sent again."""
    require(user, Role.COORDINATOR)
    try:
        rows = read_spreadsheet(file.read(MAX_BYTES + 1), ["name"], HEADINGS)
    except InputError as error:
        raise Refused(translated(error.message), "file") from error
    if not 0 < len(rows) <= MOST_ROWS:
        raise Refused(_("A spreadsheet needs 1 to %(limit)s rows of people.") % {"limit": MOST_ROWS}, "file")
    people, errors = [], []
    for number, cells in rows:
        person, faults = _person(cells)
        people.append(person)
        errors += [
            _("Row %(row)s, %(column)s: %(fault)s") % {"row": number, "column": c, "fault": f} for c, f in faults
        ]
    if errors:
        raise ValidationError({"file": errors[:SHOWN]})
    with transaction.atomic():
        site = Site.objects.all().locked_for(user, site)
        had = Identity.objects.filter(scribe__site=site).values_list("name", "contact", "age")
        known = {(name_key(name), contact_key(contact), age) for name, contact, age in had}
        new = [own for own in people if (name_key(own["name"]), contact_key(own["contact"]), own["age"]) not in known]
        return Roster([str(register(user, site=site, **person)) for person in new], len(people) - len(new))


def _person(cells: dict[str, str]) -> tuple[dict[str, Any], list[tuple[str, str]]]:
    person: dict[str, Any] = {name: " ".join(value.split()) for name, value in cells.items() if name != "email"}
    person |= {"contact": cells.get("email") or plain_digits(cells.get("contact", ""))}
    person["age"] = plain_digits(cells.get("age", "")).removesuffix(".0") or None
    faults = []
    for name in _CHOICES.keys() & person.keys():
        if (typed := person.pop(name)) and folded(typed) not in _spellings(name):
            said = _("“%(value)s” is not one of: %(choices)s.")
            faults.append((name, said % {"value": typed[:40], "choices": ", ".join(_CHOICES[name].values)}))
        elif typed:
            person[name] = _spellings(name)[folded(typed)]
    identity = Identity(**{name: value for name, value in person.items() if name != "exposure"})
    try:
        identity.clean_fields(exclude=["scribe"])
    except ValidationError as error:
        faults += [(name, " ".join(messages)) for name, messages in error.message_dict.items()]
    return person | {"age": identity.age}, sorted(faults)


@cache
def _spellings(column: str) -> dict[str, str]:
    found: dict[str, str] = {}
    for language, _name in settings.LANGUAGES:
        with translation.override(language):
            for value, label in _CHOICES[column].choices:
                found |= {folded(text): value for text in (value, str(label), *_ALSO.get(value, value).split(", "))}
    return found
