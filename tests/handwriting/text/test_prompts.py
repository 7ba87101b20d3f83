import pytest
from hypothesis import given
from hypothesis import strategies as st

from handwriting.errors import InputError
from handwriting.text.joining import paws
from handwriting.text.prompts import SourceSentence, direction_of, line_text, paginate, split_sentences
from handwriting.text.reading import clean_text, read_text
from handwriting.text.tables import read_table
from tests.support.paper import ARABIC

TEXTS = st.text("كتابلمو abcD12.،؟()«»\n\tَ\u200c", min_size=1, max_size=400).filter(
    lambda text: clean_text(text).strip()
)


def pages_of(text, **options):
    return paginate([SourceSentence(sentence) for sentence in split_sentences(text)], **options)


@given(TEXTS, st.integers(1, 8), st.integers(1, 6))
def test_pages_hold_the_whole_text_within_their_limits(text, words, lines):
    pages = pages_of(text, words_per_line=words, lines_per_page=lines)
    rebuilt = "".join(token.text + token.after for page in pages for token in page.tokens)
    assert rebuilt.split() == clean_text(text).split()
    for page in pages:
        assert 1 <= len(page.lines) <= lines
        assert all(sum(any(map(str.isalnum, token.text)) for token in line) <= words for line in page.lines)
        assert [name for sentence in page.sentences for name in sentence.tokens] == [token.id for token in page.tokens]


def test_a_sentence_moves_whole_to_the_next_page():
    pages = pages_of("One two three. Four five six seven.", words_per_line=2, lines_per_page=2)
    assert [list(map(line_text, page.lines)) for page in pages] == [["One two", "three."], ["Four five", "six seven."]]


def test_titles_and_decimals_end_no_sentence():
    assert split_sentences("قال د. سالم إن النسبة 3.5 فقط. ثم ذهب؟ Dr. Lee left.") == [
        "قال د. سالم إن النسبة 3.5 فقط. ",
        "ثم ذهب؟ ",
        "Dr. Lee left.",
    ]


def test_direction_is_that_of_most_words():
    assert direction_of("BBC قالت إن الجو صحو") == "rtl"
    assert direction_of("He wrote سلام on it") == "ltr"


def test_paws_break_after_letters_that_do_not_join():
    assert paws("الوراق") == ["ا", "لو", "ر", "ا", "ق"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1256"])
def test_every_encoding_gives_the_same_text(encoding):
    assert read_text(ARABIC.replace("\n", "\r\n").encode(encoding)) == ARABIC


@pytest.mark.parametrize(
    ("data", "cause"), [(b"", "empty"), (b" \n", "empty"), (b"PK\3\4\0\0\x08\x01" * 9, "not plain text")]
)
def test_what_is_no_text_is_refused_with_its_cause(data, cause):
    with pytest.raises(InputError, match=cause):
        read_text(data)


@pytest.mark.parametrize(
    "table",
    [
        'file\ttext\na.png\t"one" two\n',
        'My lines\n\nText;Writer;FILE\n"""one"" two";7;a.png\n;;\n',
        'file,text\n\n a.png ,"""one"" two"',
    ],
)
def test_a_table_reads_alike_however_it_was_saved(table):
    assert [row for _, row in read_table(table, ["file", "text"])] == [{"file": "a.png", "text": '"one" two'}]


def test_a_cell_that_spills_over_is_refused():
    with pytest.raises(InputError, match="Row 2 has more cells"):
        read_table("file,text\na.png,one, two", ["file", "text"])


def test_french_from_windows_is_not_taken_for_arabic():
    text = "À l'été, Éloïse est allée à l'école où son frère étudiait déjà."
    assert read_text(text.encode("cp1252")) == text
