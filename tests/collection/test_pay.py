import io
from datetime import timedelta
from decimal import Decimal

import openpyxl
import pytest
from django.db import IntegrityError, NotSupportedError
from django.utils import timezone

from annotation.review.services import reopen, review
from collection.core.accounts import set_rate
from collection.core.errors import Refused
from collection.core.files import store
from collection.core.models import StoredFile
from collection.kits.services import ask_erasure
from collection.pay import services, tasks
from collection.pay.models import Entry, Spreadsheet
from warraq.oversight.erasure import erase


@pytest.fixture
def paid(world):
    set_rate(world.manager, world.site, page_rate=Decimal("0.375"), currency="JOD")
    return world


def ledger(world):
    return list(world.scribe.entries.order_by("id").values_list("kind", "mills"))


def spreadsheet(world, user, **filters):
    rest = world.rest(user)
    address = f"/api/v1/spreadsheets/{rest.post('/api/v1/spreadsheets/make/', filters).json()['id']}/"
    assert (rest.get(address).json()["state"], rest.get(f"{address}download/").status_code) == ("building", 404)
    world.work()
    return openpyxl.load_workbook(io.BytesIO(rest.get(f"{address}download/").getvalue()))


def test_a_page_earns_its_rate_at_assignment_once_however_often_it_is_scanned(paid):
    assignment = paid.assign()[0]
    set_rate(paid.manager, paid.site, page_rate=Decimal(9), currency="JOD")
    review(paid.reviewer, paid.upload(paid.written(assignment))[0], outcome="rescan", faults=["scan"])
    assert ledger(paid) == [("earning", 375)]
    capture = paid.accepted(assignment, seed=5)
    review(paid.reviewer, reopen(paid.reviewer, capture), outcome="accept")
    assert ledger(paid) == [("earning", 375)]
    review(paid.reviewer, reopen(paid.reviewer, capture), outcome="reject", reason="Traced.", penalty=Decimal("0.1"))
    assert ledger(paid) == [("earning", 375), ("reversal", -375), ("penalty", -100)]
    with pytest.raises(IntegrityError):
        Entry.objects.create(scribe=paid.scribe, kind="earning", mills=1, assignment=assignment)


def test_the_ledger_is_only_added_to_and_in_the_currencys_own_places(paid):
    entry = services.correct(paid.manager, paid.scribe, amount=Decimal("1.005"), reason="Bus fare.")
    for change in (entry.save, entry.delete, Entry.objects.all().delete, lambda: Entry.objects.update(mills=1)):
        with pytest.raises(NotSupportedError):
            change()
    with pytest.raises(Refused, match="EGP has 2 decimal places"):
        services.correct(paid.manager, paid.scribe, amount=Decimal("1.005"), reason="x", currency="egp")


def test_a_pay_run_pays_each_balance_once_and_its_spreadsheet_holds_numbers_and_no_formula(paid, client):
    other = paid.new_scribe(name="=HYPERLINK(1)")
    for scribe in (paid.scribe, other, other, other):
        services.correct(paid.manager, scribe, amount=Decimal("0.1"), reason="Extra.")
    services.penalise(paid.coordinator, paid.scribe, amount=Decimal(1), reason="Lost a kit.")
    run = services.run_pay(paid.coordinator, site=paid.site)
    with pytest.raises(Refused, match="owed anything"):
        services.run_pay(paid.coordinator, site=paid.site)
    rest = paid.rest(paid.coordinator)
    assert [row["owed"] for row in rest.get("/api/v1/ledger/balances/").json()["results"]] == ["-0.900", "0.000"]
    (_, row) = openpyxl.load_workbook(io.BytesIO(rest.get(f"/api/v1/pay-runs/{run.pk}/xlsx/").getvalue())).active.rows
    assert (row[2].value, row[2].data_type, row[4].value, row[4].number_format) == (
        "=HYPERLINK(1)",
        "s",
        0.3,
        "#,##0.000",
    )
    client.force_login(other.account)
    assert "0.300 JOD" in client.get(f"/ledger/{run.payments.get().pk}/").text


def test_a_long_ledger_goes_on_further_sheets_and_markup_stays_text(paid, monkeypatch):
    monkeypatch.setattr("collection.pay.workbook.SHEET_ROWS", 2)
    reasons = ["<r><t>bold</t></r>", "<r></r></is><f>1+1</f><is><r></r>", "{=1+1}", "http://example.org", "a & b"]
    for reason in reasons:
        services.correct(paid.manager, paid.scribe, amount=Decimal(1), reason=reason)
    book = spreadsheet(paid, paid.manager)
    assert book.sheetnames == ["ledger", "ledger 2", "ledger 3"]
    rows = [row for sheet in book for row in list(sheet.rows)[1:]]
    assert [(row[6].value, row[6].data_type) for row in rows] == [(reason, "s") for reason in reasons]
    assert all(row[0].is_date for row in rows)


def test_a_spreadsheet_holds_only_the_rows_that_its_maker_sees_and_asks_for(paid):
    near, far = paid.new_scribe(name="Near"), paid.new_scribe(paid.other_site, name="Far")
    for scribe in (near, far):
        services.correct(paid.manager, scribe, amount=Decimal(1), reason="Extra.", currency="JOD")

    def names(user, **filters):
        return [row[2] for row in list(spreadsheet(paid, user, **filters).active.values)[1:]]

    assert names(paid.manager) == ["Near", "Far"]
    assert names(paid.coordinator) == names(paid.manager, subject_id=near.subject_id.lower()) == ["Near"]
    assert names(paid.manager, site=paid.other_site.pk) == ["Far"]
    assert names(paid.manager, kind="penalty") == names(paid.coordinator, subject_id=far.subject_id) == []
    shown = paid.rest(paid.coordinator).get("/api/v1/spreadsheets/").json()["results"]
    assert [row["site"] for row in shown] == [paid.site.pk] * 2


def test_the_ledgers_page_makes_a_spreadsheet_in_its_own_language(paid, client):
    client.force_login(paid.coordinator)
    assert 'name="kind" value="penalty"' in client.get("/ledger/?kind=penalty").text
    address = client.post("/spreadsheets/make/", {"kind": "penalty"}, headers={"Accept-Language": "ar"}).url
    assert "data-busy" in client.get(address).text
    paid.work()
    assert f"{address}download/" in client.get(address).text
    assert (
        openpyxl.load_workbook(io.BytesIO(client.get(f"{address}download/").getvalue())).active["C1"].value == "الاسم"
    )


def test_a_spreadsheet_goes_after_a_day(paid):
    spreadsheet(paid, paid.manager)
    tasks.tidy(0)
    assert Spreadsheet.objects.update(created=timezone.now() - timedelta(hours=25)) == 1
    tasks.tidy(0)
    assert not Spreadsheet.objects.exists() and not StoredFile.objects.filter(suffix=".xlsx").exists()


def test_erasure_reaches_spreadsheets_even_one_that_is_being_written(paid, monkeypatch):
    services.correct(paid.manager, paid.scribe, amount=Decimal(1), reason="Extra.")
    spreadsheet(paid, paid.manager)

    def erased_meanwhile(*arguments):
        erase(paid.manager, ask_erasure(paid.manager, paid.scribe), subject_id=paid.scribe.subject_id)
        return store(*arguments)

    monkeypatch.setattr(tasks, "store", erased_meanwhile)
    paid.rest(paid.manager).post("/api/v1/spreadsheets/make/", {"kind": "correction"})
    paid.work()
    assert not Spreadsheet.objects.exists() and not StoredFile.objects.filter(suffix=".xlsx").exists()
