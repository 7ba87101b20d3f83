import csv
import io
import json
import random
from collections import Counter
from zipfile import ZipFile

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from handwriting.text.coverage import (
    arabic_shapes,
    choose_for_coverage,
    covering_paragraph,
    word_grams,
    word_paws,
    word_shapes,
)
from handwriting.text.sources import Named, read_sources
from handwriting.text.tables import read_table

ROWS = [("جلس الوراق، في دكانه.", 'He sat, in his "shop".'), ("ثم جاء مسافر؛ من بعيد.", "Then one came; from afar.")]
TABLE = [["Text", "Translation", "Genre"], *([*row, "news"] for row in ROWS)]
TMX = "".join(
    f'<tu><prop type="x-genre">news</prop><tuv xml:lang="EN-GB"><seg>{en}</seg></tuv>'
    f'<tuv xml:lang="ar-EG"><seg><ph>{{1}}</ph>{ar}</seg></tuv></tu>'
    for ar, en in ROWS
)


def delimited(rows, separator=",", encoding="utf-8"):
    csv.writer(file := io.StringIO(), delimiter=separator).writerows(rows)
    return file.getvalue().encode(encoding)


def workbook(rows):
    book = openpyxl.Workbook()
    book.active.append(["Notes"])
    sheet = book.create_sheet()
    for row in rows:
        sheet.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


def zipped(files):
    with ZipFile(file := io.BytesIO(), "w") as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return file.getvalue()


PAIR = {
    f"news.{code}.txt": "\r\n".join(row[n] for row in ROWS).encode(encoding)
    for n, (code, encoding) in enumerate([("ar", "cp1256"), ("en", "utf-8")])
}
FILES = {
    "plain.csv": delimited(TABLE),
    "excel.CSV": delimited([["sep=;"], ["My texts", "", ""], [], *TABLE, ["", "", ""]], ";", "cp1256"),
    "unicode.tsv": delimited(TABLE, "\t", "utf-16"),
    "arabic.csv": delimited([["النص", "الترجمة", "النوع"], *TABLE[1:]], encoding="utf-8-sig"),
    "book.xlsx": workbook([["Title"], [], *TABLE]),
    "rows.jsonl": "\n\n".join(json.dumps(dict(zip(TABLE[0], row, strict=True))) for row in TABLE[1:]).encode(
        "utf-8-sig"
    ),
    "hub.jsonl": "\n".join(json.dumps({"translation": {"ar": ar, "en": en}}) for ar, en in ROWS).encode(),
    "memory.tmx": f'<?xml version="1.0" encoding="UTF-16"?><tmx><body>{TMX}</body></tmx>'.encode("utf-16"),
    "pair.zip": zipped({"__MACOSX/._x": b"\0", "Thumbs.db": b"\0", "inner.zip": zipped(PAIR)}),
}


@pytest.mark.parametrize("name", FILES)
def test_every_kind_of_file_gives_the_same_sentences(name):
    (source,), problems = read_sources([Named(name, FILES[name])], "ar")
    assert [(own.text.strip(), own.translation) for own in source.sentences] == ROWS and problems == []
    assert source.details == ({} if name in ("hub.jsonl", "pair.zip") else {"genre": "news"})


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.csv", b"one,two\n1,2", "columns text"),
        ("a.jsonl", b'{"text": "One."}\n{"text": ', "Line 2"),
        ("a.tmx", b"<tmx/>", "no text in the campaign's language"),
        ("a.xlsx", b"PK\3\4 cut", "damaged"),
        ("a.docx", zipped({"word/document.xml": "<x/>"}), "not plain text"),
        ("a.zip", zipped(PAIR | {"news.en.txt": "One line."}), "cannot be paired"),
        (
            "a.zip",
            zipped({"b.zip": zipped({"c.zip": zipped({"d.zip": zipped({"e.txt": "Deep."})})})}),
            "inside 3 others",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_named_with_its_cause_and_the_others_are_read(name, data, cause):
    sources, (problem,) = read_sources([Named(name, data), Named("good.txt", b"This one is good.")], "ar")
    assert cause in str(problem.message) and [source.title for source in sources] == ["good.txt"]


@given(
    st.lists(st.tuples(*[st.text("ab ,;\"\n'", min_size=1).map(str.strip).filter(bool)] * 2), min_size=1),
    st.sampled_from(",;\t"),
)
def test_any_cells_that_a_spreadsheet_saves_come_back(rows, separator):
    text = delimited([("text", "title"), *rows], separator).decode().replace("\r\n", "\n")
    assert [tuple(cells.values()) for _, cells in read_table(text, ["text", "title"])] == rows


@given(st.lists(st.text("abcde ", max_size=12), min_size=1), st.floats(0.1, 1), st.integers(1, 3))
def test_a_choice_reaches_its_target(passages, target, floor):
    counts = Counter(gram for passage in passages for word in passage.split() for gram in word_grams(word))
    wanted, choice = (
        {gram for gram in counts if counts[gram] >= floor},
        choose_for_coverage(passages, target=target, floor=floor),
    )
    had = {gram for index in choice.chosen for word in passages[index].split() for gram in word_grams(word)}
    assert choice.covered == len(had & wanted) >= target * len(wanted)
    assert choose_for_coverage(passages, target=target, floor=floor, already=passages).chosen == []


def test_on_real_news_a_choice_needs_under_45_percent_of_the_words_of_a_random_order(shared):
    rows = (shared / "corpus/text/newstest2019-ref.arb.txt").read_text().splitlines()
    counts = Counter(paw for row in rows for word in row.split() for paw in word_paws(word))
    choice, wanted, words = choose_for_coverage(rows), {paw for paw in counts if counts[paw] > 1}, 0
    assert choice.covered >= 0.98 * len(wanted)
    for row in random.Random(0).sample(rows, len(rows)):
        if len(wanted) > 0.02 * choice.wanted:
            wanted -= {paw for word in row.split() for paw in word_paws(word)}
            words += len(row.split())
    assert choice.words <= 0.45 * words
    paragraph = covering_paragraph(rows, arabic_shapes())
    assert len(paragraph.split()) < 125
    assert {s for w in paragraph.split() for s in word_shapes(w)} >= arabic_shapes() & {
        s for w in " ".join(rows).split() if w.isalpha() and len(w) < 12 for s in word_shapes(w)
    } - {"ؤ:isolated"}


def test_a_sum_under_a_table_is_no_text_and_a_documents_id_may_be_in_any_digits():
    table = "text,doc\nFirst one.,1\nSecond one.,١\nTotal,2\n"
    (source,), problems = read_sources([Named("a.csv", table.encode())], "en")
    assert not problems and [own.text.strip() for own in source.sentences] == ["First one.", "Second one."]
