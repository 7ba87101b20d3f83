import io
import sys

from babel.messages.pofile import read_po
from django.core.management import call_command

from tests.support.tools import ROOT


def test_the_migrations_match_the_models(db):
    said = io.StringIO()
    call_command("makemigrations", "--dry-run", stdout=said)
    assert said.getvalue() == "No changes detected\n"


def test_the_schema_is_valid_and_open_to_all(db, client):
    call_command("spectacular", "--validate", "--fail-on-warn", stdout=io.StringIO())
    assert "/api/v1/uploads/" in client.get("/api/v1/schema/?format=json").json()["paths"]


def test_every_string_has_an_arabic_translation_with_the_same_places(monkeypatch):
    monkeypatch.setattr(sys, "path", [*sys.path, str(ROOT / "tools")])
    from extract_messages import messages

    catalogue = read_po(io.BytesIO((ROOT / "warraq/locale/ar/LC_MESSAGES/django.po").read_bytes()))
    assert set(messages()) == {message.id for message in catalogue if message.id and message.string}
    assert list(catalogue.check()) == []


def test_arabic_pages_run_from_the_right(world, client):
    page = client.get("/login/", headers={"Accept-Language": "ar"}).text
    assert 'dir="rtl"' in page and "سير العمل" in page


def test_pages_run_only_our_scripts_and_are_not_kept(world, client):
    page, docs = client.get("/login/"), client.get("/api/v1/docs/")
    assert page["Cache-Control"] == "private, no-store"
    assert "default-src 'self';" in page["Content-Security-Policy"]
    assert "unsafe" not in page["Content-Security-Policy"]
    assert docs["Content-Security-Policy"] == f"{page['Content-Security-Policy']}; style-src 'self' 'unsafe-inline'"
