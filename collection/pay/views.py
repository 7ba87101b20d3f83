from django.db.models import QuerySet
from django.http import FileResponse
from django.http.response import HttpResponseBase
from django.shortcuts import render

from collection.core.access import Role
from collection.core.files import send
from collection.core.models import User
from collection.core.pages import Request, find, for_roles, listed
from collection.pay.filters import EntryFilter
from collection.pay.models import Entry, EntryKind, PayRun, Spreadsheet
from collection.pay.workbook import workbook
from collection.scribes.models import Scribe


def payments_of(user: User, run: PayRun) -> QuerySet[Entry]:
    return Entry.objects.visible_to(user).filter(run=run).order_by("id")


def workbook_of(user: User, run: PayRun) -> FileResponse:
    return FileResponse(workbook(payments_of(user, run), str(run), sign=-1), as_attachment=True, filename=f"{run}.xlsx")


@for_roles(Role.COORDINATOR)
def pay(request: Request) -> HttpResponseBase:
    scribes = Scribe.objects.visible_to(request.user).select_related("site").in_bulk()
    balances = Entry.objects.all().filter(scribe__in=scribes).balances("scribe").exclude(owed=0)
    owed = [row | {"scribe": scribes[row["scribe"]]} for row in balances]
    runs = PayRun.objects.visible_to(request.user).select_related("site", "author")[:20]
    return render(request, "pay/pay.html", {"runs": runs, **listed(request, owed)})


@for_roles(Role.COORDINATOR, Role.SCRIBE)
def ledger(request: Request) -> HttpResponseBase:
    rows = Entry.objects.visible_to(request.user).prefetch_related(
        "scribe", "assignment__prompt_page__document__campaign"
    )
    return render(request, "pay/ledger.html", listed(request, rows, EntryFilter if request.user.coordinates else None))


@for_roles(Role.COORDINATOR)
def spreadsheet(request: Request, pk: int) -> HttpResponseBase:
    return render(request, "pay/spreadsheet.html", {"spreadsheet": find(request, Spreadsheet, pk=pk)})


@for_roles(Role.COORDINATOR)
def download(request: Request, pk: int) -> HttpResponseBase:
    made = find(request, Spreadsheet, pk=pk)
    return send(request, made.stored, str(made), download=True)


@for_roles(Role.COORDINATOR)
def pay_run(request: Request, pk: int) -> HttpResponseBase:
    run = find(request, PayRun, pk=pk)
    payments = payments_of(request.user, run).select_related("scribe__identity", "run__site")
    totals = [(-row["owed"], row["currency"]) for row in run.payments.all().balances()]
    return render(request, "pay/run.html", {"run": run, "payments": payments, "totals": totals})


@for_roles(Role.COORDINATOR)
def run_workbook(request: Request, pk: int) -> HttpResponseBase:
    return workbook_of(request.user, find(request, PayRun, pk=pk))


@for_roles(Role.COORDINATOR, Role.SCRIBE)
def receipt(request: Request, pk: int) -> HttpResponseBase:
    return render(request, "pay/run.html", {"payments": [find(request, Entry, pk=pk, kind=EntryKind.PAYMENT)]})
