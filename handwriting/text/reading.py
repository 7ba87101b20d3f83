"""From a file's bytes to text that is safe to store, print and export."""

import unicodedata

import regex

from handwriting.errors import InputError

MAX_BYTES = 10_000_000  # four times the text of a 2,500-page campaign

# Left to choose among all code pages, the detector takes a short Arabic file for Cyrillic or Chinese.
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1256", "cp1252"]

_ROW_BREAK = regex.compile(r"\r\n|[\r\v\f\x1c-\x1e\x85\u2028\u2029]")
# The two joiners stay, since Persian, Urdu and Hindi spell with them, but not as a word of their own.
_INVISIBLE = regex.compile(
    r"(?V1)[[\p{Cc}\p{Cs}\p{Default_Ignorable_Code_Point}\p{Noncharacter_Code_Point}\ufff9-\ufffc]--[\t\n\u200c\u200d]]+"
)
_LONE_JOINERS = regex.compile(r"(?<!\S)[\u200c\u200d]+(?!\S)")
# Of the ligatures that stand for whole words, such as ﷺ, only that of "Allah" is spelled out: the rest are symbols.
_PRESENTATION_FORM = regex.compile(r"[\ufb00-\ufb06\ufb50-\ufdef\ufdf2\ufe70-\ufefc]")
_DIGIT = regex.compile(r"(?V1)[\p{Nd}--[0-9]]")
_ORNAMENT = regex.compile(r"(?V1)[[\p{Mn}&&[\p{Inherited}\p{Arabic}]]\p{Cf}\u0640]+")
_LOOK_ALIKES = str.maketrans("ٱةىیک", "اهييك")
_BINARY = regex.compile(r"\A(?:%PDF-|\{\\rtf)|[\x00-\x08\x0e-\x19]")


def decode_text(data: bytes, limit: int = MAX_BYTES) -> str:
    """A plain text file in UTF-8, UTF-16, Windows-1256 or Windows-1252."""
    from charset_normalizer import from_bytes

    if len(data) > limit:
        raise InputError("The text is larger than %(limit)s MB. Split it into smaller files.", limit=limit // 10**6)
    # The detector takes UTF-8 that is nearly all Latin for a code page, so it is asked only about what is not UTF-8.
    match: object = data.decode("utf-8", "replace")
    if "\ufffd" in str(match) or _BINARY.search(str(match)):
        match = from_bytes(data, cp_isolation=_ENCODINGS, preemptive_behaviour=False).best()
    if match is None or _BINARY.search(str(match)):
        raise InputError("This is not plain text in UTF-8, UTF-16 or Windows-1256. Save it as a UTF-8 text file.")
    return str(match).lstrip("\ufeff").rstrip("\x1a")


def read_text(data: bytes, limit: int = MAX_BYTES) -> str:
    text = clean_text(decode_text(data, limit))
    if not text.strip():
        raise InputError("The file is empty. Choose one that holds text.")
    return text


def plain_digits(text: str) -> str:
    """With the digits of any script, and Arabic's decimal sign, as ASCII."""
    return _DIGIT.sub(lambda digit: str(unicodedata.decimal(digit[0])), text).replace("٫", ".")


def folded(text: str) -> str:
    """For comparing what people type: no case, accents, vowel marks or kashidas, and look-alike letters as one."""
    bare = _ORNAMENT.sub("", unicodedata.normalize("NFKD", plain_digits(text)))
    return " ".join(bare.casefold().translate(_LOOK_ALIKES).split())


def clean_text(text: str) -> str:
    """The text as a scribe would see it: rows end in `\\n`, nothing is invisible, and letters are plain and composed.

    Direction controls go too. Print, screen and aligner then order a line alike, from its letters alone.
    """
    text = _INVISIBLE.sub("", _ROW_BREAK.sub("\n", text))
    # An isolated vowel mark's form decomposes to a space and the mark, which would cut its word in two.
    text = _PRESENTATION_FORM.sub(lambda form: unicodedata.normalize("NFKC", form[0]).lstrip(" "), text)
    return unicodedata.normalize("NFC", _LONE_JOINERS.sub("", text))
