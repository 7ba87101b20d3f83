"""A scribe's traits, as broad as the corpus papers report them."""

from functools import cache
from typing import Any

from babel import Locale
from django.utils.translation import gettext_lazy as _

from collection.scribes.models import Education, Gender, Handedness, Identity
from handwriting.text.reading import folded

AGE_BANDS = {15: "0-15", 25: "16-25", 50: "26-50", 999: "51+"}  # KHATT's, by the last year of each
_REGIONS = {
    "gulf": "SA KW BH QA AE OM YE",
    "levant": "SY LB JO PS IQ",
    "nile": "EG SD SO DJ KM",
    "maghreb": "MA DZ TN LY MR",
}
_SHORT_NAMES = {
    "SA": "ksa, saudi, السعودية",
    "AE": "uae, emirates, الإمارات",
    "PS": "palestine, فلسطين",
    "OM": "عمان",
    "SY": "سورية",
}
TRAITS: dict[str, tuple[Any, dict[str, Any]]] = {  # each one's label, and those of its values
    "gender": (_("Gender"), dict(Gender.choices)),
    "handedness": (_("Writing hand"), dict(Handedness.choices)),
    "age": (
        _("Age"),
        dict(zip(AGE_BANDS.values(), (_("Up to 15"), _("16 to 25"), _("26 to 50"), _("Over 50")), strict=True)),
    ),
    "education": (_("Education"), dict(Education.choices)),
    "region": (
        _("Region"),
        {
            "gulf": _("Arabian Peninsula"),
            "levant": _("Levant and Iraq"),
            "nile": _("Nile valley and East Africa"),
            "maghreb": _("Maghreb"),
            "other": _("Other"),
        },
    ),
}


def traits_of(identity: Identity) -> dict[str, str]:
    """A trait that is not known is empty."""
    return {
        "gender": identity.gender,
        "handedness": identity.handedness,
        "age": next(band for last, band in AGE_BANDS.items() if identity.age <= last) if identity.age else "",
        "education": identity.education,
        "region": identity.origin and _regions().get(folded(identity.origin), "other"),
    }


@cache
def _regions() -> dict[str, str]:
    locales = [Locale(language) for language in ("en", "ar", "fr")]
    return {
        folded(name): region
        for region, codes in _REGIONS.items()
        for code in codes.split()
        for name in (*_SHORT_NAMES.get(code, code).split(", "), code, *(locale.territories[code] for locale in locales))
    }


def target_key(trait: str, value: str) -> str:
    """A trait's value as a key of a campaign's `targets`, such as `age_16_25`."""
    return f"{trait}_{value.replace('-', '_').replace('+', '_up')}"
