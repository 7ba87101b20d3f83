from typing import Any, cast

from django.http.response import HttpResponseBase
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from collection.core.endpoints import BINARY, Endpoint, Serializer
from collection.core.files import send
from collection.core.money import amount_of
from collection.core.posted import posted
from collection.pay import actions
from collection.pay.filters import EntryFilter
from collection.pay.models import Entry, Ledger, PayRun, Spreadsheet
from collection.pay.views import workbook_of

XLSX = {(200, "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"): BINARY}


class EntrySerializer(Serializer):
    amount = serializers.SerializerMethodField()

    class Meta:
        model = Entry
        fields = ["id", "scribe", "kind", "amount", "currency", "assignment", "run", "reason", "author", "created"]

    def get_amount(self, entry: Entry) -> str:
        return str(amount_of(entry.mills, entry.currency))


class BalanceSerializer(serializers.Serializer):
    scribe = serializers.IntegerField()
    currency = serializers.CharField()
    owed = serializers.SerializerMethodField()

    def get_owed(self, row: dict[str, Any]) -> str:
        return str(amount_of(row["owed"], row["currency"]))


class Entries(Endpoint):
    queryset = Entry.objects.all()
    serializer_class = EntrySerializer
    filterset_class = EntryFilter

    @extend_schema(responses=BalanceSerializer(many=True))
    @action(["get"], detail=False)
    def balances(self, request: Request) -> Response:
        entries = cast(Ledger, self.filter_queryset(self.get_queryset()))
        rows = self.paginate_queryset(list(entries.balances("scribe")))  # so that counting does not sum them again
        return self.get_paginated_response(BalanceSerializer(rows, many=True).data)


class SpreadsheetSerializer(Serializer):
    class Meta:
        model = Spreadsheet
        fields = ["id", "site", "subject_id", "kind", "state", "created"]


class Spreadsheets(Endpoint):
    queryset = Spreadsheet.objects.all()
    serializer_class = SpreadsheetSerializer
    make = posted(actions.SPREADSHEET)

    @extend_schema(responses=XLSX)
    @action(["get"], detail=True)
    def download(self, request: Request, pk: str) -> HttpResponseBase:
        """Once its `state` is `ready`."""
        made = self.get_object()
        return send(request, made.stored, str(made), download=True)


class PayRunSerializer(Serializer):
    payments: Any = serializers.PrimaryKeyRelatedField(many=True, read_only=True)

    class Meta:
        model = PayRun
        fields = ["id", "site", "author", "created", "payments"]


class PayRuns(Endpoint):
    queryset = PayRun.objects.prefetch_related("payments")
    serializer_class = PayRunSerializer
    make = posted(actions.RUN)

    @extend_schema(responses=XLSX)
    @action(["get"], detail=True)
    def xlsx(self, request: Request, pk: str) -> HttpResponseBase:
        return workbook_of(self.user, self.get_object())
