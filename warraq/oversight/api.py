"""The endpoints whose actions come from several apps."""

from dataclasses import asdict

from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.review.actions import DRAW
from annotation.review.reports import quality_of
from annotation.truth.actions import ADAPT, CORPUS
from annotation.truth.api import AdaptationSerializer
from collection.campaigns.api import CampaignEndpoint
from collection.core.access import Role, require
from collection.core.api import AuditEventSerializer
from collection.core.endpoints import Acting
from collection.core.models import Site
from collection.core.posted import posted
from collection.intake.api import ReceiptSerializer
from collection.kits import actions as kits
from collection.kits.plan import plan_table
from collection.pay import actions as pay
from collection.pay.api import EntrySerializer
from collection.scribes import actions as scribes
from collection.scribes.api import ConsentFormSerializer, QuestionSerializer, ScribeEndpoint
from warraq.oversight import actions
from warraq.oversight.attention import attention, checklist
from warraq.oversight.history import events_of
from warraq.oversight.progress import progress_of


class Campaigns(CampaignEndpoint):
    write_consent = posted(scribes.WRITE_CONSENT, ConsentFormSerializer)
    add_question = posted(scribes.ADD_QUESTION, QuestionSerializer)
    adapt = posted(ADAPT, AdaptationSerializer)
    import_corpus = posted(CORPUS, ReceiptSerializer)
    draw_audit = posted(DRAW)
    hold_out = posted(kits.HOLD_OUT)
    set_targets = posted(kits.TARGETS)

    @extend_schema(responses=OpenApiTypes.OBJECT, parameters=[OpenApiParameter("site", int)])
    @action(["get"], detail=True)
    def progress(self, request: Request, pk: str) -> Response:
        """All that the dashboard shows. `partitions` is what the plan has so far."""
        require(self.user, Role.COORDINATOR)
        campaign, wanted = self.get_object(), request.query_params.get("site")
        site = next((site for site in Site.objects.visible_to(self.user) if str(site.pk) == wanted), None)
        more = {"partitions": plan_table(campaign), "checklist": list(map(asdict, checklist(self.user, campaign)))}
        return Response(asdict(progress_of(self.user, campaign, site)) | more)

    @extend_schema(responses=OpenApiTypes.OBJECT)
    @action(["get"], detail=True)
    def quality(self, request: Request, pk: str) -> Response:
        """Verification so far, the audited error rate, and each reviewer's work."""
        require(self.user)
        return Response(quality_of(self.get_object()))


class Scribes(ScribeEndpoint):
    stop = posted(kits.STOP)
    remove = posted(kits.REMOVE)
    ask_erasure = posted(kits.ASK_ERASURE)
    penalise = posted(pay.PENALISE, EntrySerializer)
    correct_pay = posted(pay.CORRECT, EntrySerializer)
    transfer = posted(actions.TRANSFER)
    erase = posted(actions.ERASE)

    @extend_schema(responses=AuditEventSerializer(many=True), filters=False)
    @action(["get"], detail=True)
    def history(self, request: Request, pk: str) -> Response:
        require(self.user, Role.COORDINATOR)
        events = self.paginate_queryset(events_of(self.get_object()))
        return self.get_paginated_response(AuditEventSerializer(events, many=True).data)


class Attention(Acting):
    @extend_schema(responses=OpenApiTypes.OBJECT)
    def get(self, request: Request) -> Response:
        """What needs attention today."""
        require(self.user, Role.COORDINATOR)
        return Response({"results": list(map(asdict, attention(self.user)))})
