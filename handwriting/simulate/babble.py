"""Made-up words with the look of real ones. A model that learns from them learns letters, and no language."""

import unicodedata
from collections.abc import Sequence

from numpy.random import Generator

# Each letter stands about as often as it occurs, with the rare ones raised so that they are learned too.
_ARABIC = "اااااااااالللللليييييييمممممموووووننننننررررررتتتتبببببععععددددسسسسففففههههكككقققححح"
_ARABIC += "جججشششططصصصخخضضززثثذذغغظظأأإئؤءآ"
_PERSIAN_URDU = "پپچچژگگگککککیییییٹڈڑںہہہھھےے"
_ARABIC_STARTS = (
    ["ال"] * 9 + ["وال", "بال", "لل", "الأ", "الإ", "و", "و", "أ", "إ", "ب", "ل", "ي", "ت", "م"] + [""] * 18
)
_ARABIC_ENDS = ["ة"] * 5 + ["ية", "ية", "ات", "ين", "ون", "ها", "هم", "ه", "ه", "ي", "ى", "اء", "اً", "وا"] + [""] * 20
_ARABIC_WORDS = "في في في من من من على على إلى أن عن و و لا ما مع هذا التي الذي أو كان الله كل ثم لم به".split()
_VOWEL_MARKS = "\u064b\u064c\u064d\u064e\u064e\u064f\u0650\u0651\u0651\u0652"
_VOWELS, _CONSONANTS = "aaaaeeeeeeiiiioooouuy", "ttttnnnnssssrrrrhhhlllddddcccmmmppffggbbvvwwkkjqxz"
_ACCENTS = "\u0300\u0300\u0301\u0301\u0301\u0302\u0302\u0303\u0306\u0308\u0309\u031b\u0323\u0323\u030a\u030c"
_WRAPS = ["()", '""', '""', "«»", "“”", "[]", "''"]


def babble(random: Generator, *, arabic: bool, length: int) -> str:
    """A line of at least `length` characters, with some digits and punctuation."""
    foreign = random.random() < (0.12 if arabic else 0.45)  # Persian and Urdu letters, or accents
    words: list[str] = []
    while sum(map(len, words)) + len(words) <= length:
        chance = random.random()
        if chance < 0.04:
            word = _number(random, arabic)
        elif arabic and chance > 0.05:
            word = _arabic_word(random, foreign)
        else:
            word = _latin_word(random, foreign and not arabic)
        words.append(_punctuated(random, word, arabic))
    return " ".join(words)


def _arabic_word(random: Generator, foreign: bool) -> str:
    if random.random() < 0.2:
        return _one(random, _ARABIC_WORDS)
    letters = _ARABIC + _PERSIAN_URDU * 2 * foreign
    stem = "".join(_one(random, letters) for _ in range(random.integers(2, 6)))
    word = _one(random, _ARABIC_STARTS) + stem + _one(random, _ARABIC_ENDS)
    rate = 0.3 * (random.random() < 0.1)
    return "".join(c + _one(random, _VOWEL_MARKS) * (c.isalpha() and random.random() < rate) for c in word)


def _latin_word(random: Generator, accented: bool) -> str:
    word, vowel = "", random.random() < 0.3
    for _ in range(_one(random, [1, 2, 2, 2, 3, 3, 3, 4, 4, 4, 5, 5, 6, 7, 8, 9, 10])):
        word += _one(random, _VOWELS if vowel else _CONSONANTS + "çđ" * accented)
        while vowel and accented and random.random() < 0.3:
            word += _one(random, _ACCENTS)
            accented = random.random() < 0.7
        vowel = random.random() < (0.2 if vowel else 0.65)
    chance = random.random()
    word = word.upper() if chance < 0.04 else word.capitalize() if chance < 0.2 else word
    return unicodedata.normalize("NFC", word)


def _number(random: Generator, arabic: bool) -> str:
    digits = _one(random, ["0123456789", "٠١٢٣٤٥٦٧٨٩", "٠١٢٣٤٥٦٧٨٩", "0123456789", "۰۱۲۳۴۵۶۷۸۹"][: 5 if arabic else 1])
    number = "".join(_one(random, digits) for _ in range(random.integers(1, 5)))
    return number + (_one(random, "-/.:%") + _one(random, digits) if random.random() < 0.15 else "")


def _punctuated(random: Generator, word: str, arabic: bool) -> str:
    chance = random.random()
    if chance < 0.035:
        wrap = _one(random, _WRAPS)
        return wrap[0] * (chance < 0.025) + word + wrap[1] * (chance > 0.01)
    if chance < 0.16:
        sign = _one(random, "،،،،،،.....:؛؟!-," if arabic else ",,,,,,.....:;?!--'")
        return word + " " * (random.random() < 0.2) + sign
    if chance < 0.19 and not arabic:
        return word + _one(random, "''-@&") + _latin_word(random, False)
    return word


def _one[Choice](random: Generator, choices: Sequence[Choice]) -> Choice:
    return choices[int(random.random() * len(choices))]
