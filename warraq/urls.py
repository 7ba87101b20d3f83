from typing import Any

from django.urls import include, path, re_path
from drf_spectacular.views import SpectacularAPIView
from rest_framework.routers import DefaultRouter

from annotation.releases.api import Releases
from annotation.review.api import ReviewedCaptures, Reviews, Samples, Spots
from annotation.truth.api import Adaptations, VersionEndpoint
from collection.campaigns.api import Documents, PromptPages, Sentences, TextImports
from collection.core.api import Accounts, AuditEvents, Jobs, Sites, Token, Tokens
from collection.core.rest import not_found
from collection.core.schema import docs
from collection.intake.api import UploadedFiles, Uploads
from collection.intake.tus import Transfers
from collection.kits.api import Assignments, KitEndpoint, Spares
from collection.pay.api import Entries, PayRuns, Spreadsheets
from collection.scribes.api import ConsentForms, Consents, Questions
from warraq.oversight import actions, history, passwords, views
from warraq.oversight.api import Attention, Campaigns, Scribes

router = DefaultRouter()
router.include_format_suffixes = False
ENDPOINTS: dict[str, Any] = {
    "sites": Sites,
    "accounts": Accounts,
    "tokens": Tokens,
    "campaigns": Campaigns,
    "documents": Documents,
    "text-imports": TextImports,
    "sentences": Sentences,
    "prompt-pages": PromptPages,
    "scribes": Scribes,
    "consent-forms": ConsentForms,
    "questions": Questions,
    "consents": Consents,
    "kits": KitEndpoint,
    "assignments": Assignments,
    "spare-sheets": Spares,
    "ledger": Entries,
    "spreadsheets": Spreadsheets,
    "pay-runs": PayRuns,
    "uploads": Uploads,
    "uploaded-files": UploadedFiles,
    "transfers": Transfers,
    "captures": ReviewedCaptures,
    "versions": VersionEndpoint,
    "reviews": Reviews,
    "samples": Samples,
    "spots": Spots,
    "adaptations": Adaptations,
    "releases": Releases,
    "jobs": Jobs,
    "audit-events": AuditEvents,
}
for prefix, endpoint in ENDPOINTS.items():
    router.register(prefix, endpoint, prefix)

api = [
    path("schema/", SpectacularAPIView.as_view(), name="schema"),
    path("docs/", docs, name="docs"),
    path("token/", Token.as_view(), name="token"),
    path("attention/", Attention.as_view(), name="attention"),
    *router.urls,
    re_path("^.*/$", not_found),  # one with no slash at its end is sent on to the address that has it
]

urlpatterns = [
    path("", views.home, name="home"),
    path("how-it-works/", views.workflow, name="workflow"),
    path("forgotten/", passwords.forgotten, name="forgotten"),
    path("reset/<int:account>/<slug:token>/", passwords.reset, name="reset"),
    path("guidelines/", views.guidelines, name="guidelines"),
    path("campaigns/<int:pk>/", views.dashboard, name="campaign"),
    path("scribes/<int:pk>/", history.scribe, name="scribe"),
    actions.TRANSFER.page("scribes"),
    actions.ERASE.page("scribes"),
    path("api/v1/", include((api, "api"))),
    path("", include("collection.core.urls")),
    path("", include("collection.campaigns.urls")),
    path("", include("collection.scribes.urls")),
    path("", include("collection.kits.urls")),
    path("", include("collection.intake.urls")),
    path("", include("collection.pay.urls")),
    path("", include("annotation.truth.urls")),
    path("", include("annotation.review.urls")),
    path("", include("annotation.releases.urls")),
]
