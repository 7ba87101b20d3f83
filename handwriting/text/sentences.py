"""Where sentences end, from punctuation alone, so that it needs no model and works in any spaced script."""

from collections.abc import Iterator

import regex

MAX_ASIDE = 200  # characters: a longer quotation or bracket is split like any other text

_CLOSERS = r"""\p{Pe}\p{Pf}"'"""
# Stops, with the quotes and brackets that close after them, which Arabic and French typists often set off by a space.
_CANDIDATE = regex.compile(
    rf"(?P<stop>[\p{{Sentence_Terminal}}…](?:[ ]?[\p{{Sentence_Terminal}}…])*+)(*SKIP)"
    rf"(?P<closers>(?:[{_CLOSERS}]|[ ][\p{{Pe}}\p{{Pf}}](?!\w))*+)\s+(?=(?P<next>\S{{1,40}}))"
)
_ASIDE = regex.compile(
    "|".join(
        rf"{opener}[^{opener}{closer}]{{1,{MAX_ASIDE}}}+{closer}"
        for opener, closer in [(r"\(", r"\)"), (r"\[", r"\]"), ("«", "»"), ("“", "”"), ("﴿", "﴾")]
    )
    + rf'|(?<![\w.!?؟])"(?=\S)[^"]{{1,{MAX_ASIDE}}}+"'
)
_LAST_WORD = regex.compile(r"(?r)(?P<number>\d\s?)?(?P<word>[\p{L}\p{M}.]*+)\Z")
_LIST_NUMBER = regex.compile(r"\s*\d{1,3}(?:\.\d{1,3})*")
_CONTINUES = regex.compile(r"[\p{Ps}\p{Pi}\"']*\p{Ll}(?!\p{Lu})|[,;:،؛]")
_FIRST_WORD = regex.compile(r"\p{L}+")
_INITIALS = regex.compile(r"(?:\p{L}{1,2}\.)+\p{L}|[\p{Lu}\p{Arabic}]ـ?")

# These stand before a name, and so never end a sentence.
_TITLES = frozenset(
    "mr mrs ms messrs mme mlle dr prof rev fr hon sen rep gov pres gen col maj capt lt sgt cpl adm det insp supt "
    "mt ft vs cf e.g i.e viz أ.د ود لد डॉ प्रो".split()
)
# These are abbreviations only before a number.
_BEFORE_NUMBERS = frozenset(
    "no nos p pp fig figs vol ch sec art approx ca tel est jan feb mar apr jun jul aug sep sept oct nov dec".split()
)
# These may or may not end a sentence: the next word decides.
_ABBREVIATIONS = frozenset("st ave rd blvd inc ltd co corp bros jr sr etc al dept univ".split())
_OPENING_WORDS = frozenset(
    "A An The This That These Those There It He She We They I You His Her Its Our Their My But And Yet So Then "
    "However In On At As If When While After Before What Why How Who".split()
)
_ERAS = frozenset(["م", "ه", "هـ", "ق.م"])


def sentence_starts(text: str) -> Iterator[int]:
    """The offset of each sentence but the first. Row breaks count as spaces."""
    asides = _ASIDE.finditer(text)
    aside = next(asides, None)
    start = 0
    for candidate in _CANDIDATE.finditer(text):
        end = candidate.end("closers")
        while aside and aside.end() <= end:
            aside = next(asides, None)
        if aside and aside.start() < end:
            continue
        if _LIST_NUMBER.fullmatch(text, start, candidate.start()):
            continue
        if _ends_sentence(text[max(start, candidate.start() - 40) : candidate.start()], candidate):
            start = candidate.end()
            yield start


def _ends_sentence(before: str, candidate: regex.Match[str]) -> bool:
    stop, following = candidate["stop"], candidate["next"]
    if _CONTINUES.match(following):
        return False
    first_word = _FIRST_WORD.search(following)
    plainly_opens = first_word is not None and first_word[0] in _OPENING_WORDS and not following.endswith(".")
    if stop.endswith(("..", ". .", "…")):
        # In Arabic, a row of dots is mostly a pause.
        return first_word is not None and first_word[0][0].isupper()
    if stop != ".":
        # A quoted question is often followed by who asked it.
        return not candidate["closers"] or plainly_opens or not following[0].isalpha()
    last = _LAST_WORD.search(before)
    if candidate["closers"] or last is None:
        return True
    word = last["word"]
    if word in _ERAS and last["number"]:
        return True
    if word.lower() in _TITLES or (word.lower() in _BEFORE_NUMBERS and following[0].isdigit()):
        return False
    if word.lower() in _ABBREVIATIONS or _INITIALS.fullmatch(word):
        return plainly_opens
    return True
