"""The three published methods, as a campaign's first settings, plan and standing texts."""

from dataclasses import dataclass, field
from typing import Any

from django.utils.translation import gettext as _

from collection.campaigns.models import Form, Kind, Preset, SplitBy, Verification

# It has every shape of every Arabic letter.
PARAGRAPH = (
    "ذهب نوح مع صديقه مظفر إلى سوق بغداد قبل بزوغ الشمس، فاشترى ثلاث قطع من الحرير وزجاج مصابيح وخيط صوف. "
    "لاحظ الشيخ أن التاجر يحفظ بعض قصص الملوك، فسأله عن رحلة الحج وعن لؤلؤ الخليج. "
    "قال ضاحكا: آمنت بأن الحظ لا يغني عن العمل، فلا تفرط في حق جارك، وابحث عن شاطئ هادئ وماء نظيف. "
    "ثم باع له فراش ريش وأقراص خبز وصمغ شجر وكأس عسل، وأهداه بعضها، ومضت الأيام كثيرة الإحسان. "
    "أخذ الملك مئة غصن ظليل من رياض الوادي، وسمع الوعاظ صراخ طائر كثير المآثر تحفه رؤوس النبات عند باب كوخ."
)
SAMPLE = (
    "جلس الوراق في دكانه ينسخ كتابا قديما عن النجوم والبحار. وكان تلميذه يرتب الأقلام ويصب الحبر في الدواة كل صباح."
)
CHARACTERS = " ".join("ابتثجحخدذرزسشصضطظعغفقكلمنهويءةى٠١٢٣٤٥٦٧٨٩")


@dataclass(frozen=True)
class Method:
    settings: dict[str, Any] = field(default_factory=dict)
    plan: dict[str, dict[str, int]] = field(default_factory=dict)
    kinds: tuple[Kind, ...] = ()  # of the standing texts that it starts with


_HELD_OUT = {"tokens_per_page": 125, "scribes_per_page": 2}
METHODS: dict[str, Method] = {
    "": Method(),
    Preset.MADCAT: Method(
        {"pencil_share": 10, "lined_share": 25, "fast_share": 5, "careful_share": 5, "pages_per_kit": 10}
        | {"waits_for_validation": True, "needs_screening": True, "least_dpi": 600}
        | {"verification": Verification.DOUBTFUL},
        {
            "train": {"pages": 2000, "scribes_per_page": 5, "scribes": 100},
            "dev": {"pages": 320, "scribes": 50, "unexposed": 25, **_HELD_OUT},
            "eval": {"pages": 160, "scribes": 24, "unexposed": 10, **_HELD_OUT},
        },
        (Kind.SAMPLE,),
    ),
    Preset.KHATT: Method(
        {"form": Form.PARAGRAPHS, "split_by": SplitBy.WRITER, "scribes_per_page": 1, "pages_per_kit": 2}
        | {"words_per_line": 12, "lines_per_page": 7, "open_kits": 1, "least_dpi": 600}
        | {"verification": Verification.DOUBLE},
        {
            "train": {"pages": 1400, "scribes": 700},
            "dev": {"pages": 300, "scribes": 150},
            "eval": {"pages": 300, "scribes": 150},
        },
        (Kind.PERSONAL, Kind.SHARED, Kind.TASK),
    ),
    Preset.ALTECONDB: Method(
        {"form": Form.STRIPS, "split_by": SplitBy.WRITER, "scribes_per_page": 1, "pages_per_kit": 7}
        | {"words_per_line": 7, "lines_per_page": 7, "open_kits": 1, "verification": Verification.SAMPLE},
        {
            "train": {"pages": 5600, "scribes": 800},
            "dev": {"pages": 700, "scribes": 100},
            "eval": {"pages": 700, "scribes": 100},
        },
    ),
}


def standing_text(kind: str, language: str) -> str:
    """In the active language. What is to be copied is at hand only in Arabic, and is otherwise empty."""
    if kind == Kind.TASK:
        return _("Write freely on any subject: a letter to a friend, or a list of things to do. Use no real names.")
    if kind == Kind.PERSONAL:
        return _(
            "Name\nAge: up to 15, 16 to 25, 26 to 50, or over 50\nCountry of upbringing\nEducation\nGender\n"
            "Writing hand\nFor the office"
        )
    arabic: dict[str, str] = {Kind.SHARED: PARAGRAPH, Kind.SAMPLE: SAMPLE, Kind.GRID: CHARACTERS}
    return arabic.get(kind, "") if language.lower().partition("-")[0] == "ar" else ""
