from typing import Any, cast

from django.http.response import HttpResponseBase
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from collection.core.endpoints import BINARY, Endpoint, Serializer
from collection.core.money import amount_of
from collection.core.posted import posted
from collection.pay import actions
from collection.pay.models import Entry, Ledger, PayRun
from collection.pay.views import EntryFilter, payments_of
from collection.pay.workbook import workbook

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

    @extend_schema(responses=XLSX, filters=True)
    @action(["get"], detail=False, pagination_class=None)
    def xlsx(self, request: Request) -> HttpResponseBase:
        return workbook(self.filter_queryset(self.get_queryset()), "ledger")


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
        run = self.get_object()
        return workbook(payments_of(self.user, run), str(run), sign=-1)
