"""Bring the translation catalogues up to date with the source, or start one.

python tools/extract_messages.py [LANGUAGE]
"""

import sys
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path

from babel.messages import Catalog
from babel.messages.extract import DEFAULT_KEYWORDS, extract
from babel.messages.pofile import read_po, write_po
from django.utils.translation.template import templatize

from warraq.startup import start_django

ROOT = Path(__file__).parents[1]
KEYWORDS = DEFAULT_KEYWORDS | {"gettext_lazy": None, "InputError": None, "Message": None}
# What the library says only on the command line stays in English.
PYTHON = ["warraq/oversight", "annotation", "collection", "handwriting/scans", "handwriting/text", "handwriting/ink"]
PYTHON += ["handwriting/editing", "handwriting/formats", "handwriting/archives.py", "handwriting/markup.py"]


def messages() -> Iterator[str]:
    paths = [
        path for name in PYTHON for path in ([ROOT / name] if "." in name else sorted((ROOT / name).rglob("*.py")))
    ]
    sources = [path.read_text("utf-8") for path in paths]
    for path in sorted((ROOT / "templates").rglob("*.html")):
        sources.append("\n".join(line.lstrip() for line in templatize(path.read_text("utf-8")).splitlines()))
    for source in sources:
        yield from (str(found[1]) for found in extract("python", BytesIO(source.encode()), KEYWORDS))


def update(language: str) -> None:
    path = ROOT / "warraq" / "locale" / language / "LC_MESSAGES" / "django.po"
    old = read_po(BytesIO(path.read_bytes())) if path.exists() else Catalog(language)
    new = Catalog(language, header_comment=old.header_comment, project="Warraq", version="1", fuzzy=False)
    new.mime_headers = old.mime_headers
    for message in messages():
        new.add(message, known.string if (known := old.get(message)) else "")
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as file:
        write_po(file, new, width=120, no_location=True, sort_output=True)


if __name__ == "__main__":
    start_django()
    for code in sys.argv[1:] or [folder.name for folder in (ROOT / "warraq" / "locale").iterdir()]:
        update(code)
