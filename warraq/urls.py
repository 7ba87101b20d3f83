from django.urls import include, path
from drf_spectacular.views import SpectacularAPIView
from rest_framework.routers import DefaultRouter

from annotation.releases.api import Releases
from annotation.review.api import ReviewedCaptures, Reviews
from annotation.truth.api import VersionEndpoint
from collection.campaigns.api import Campaigns, Documents, PromptPages
from collection.core.api import Accounts, AuditEvents, Jobs, Sites, Token
from collection.intake.api import Uploads
from collection.kits.api import Assignments, KitEndpoint
from collection.scribes.api import Scribes
from warraq.oversight import views

router = DefaultRouter()
router.include_format_suffixes = False
for prefix, endpoint in {
    "sites": Sites,
    "accounts": Accounts,
    "campaigns": Campaigns,
    "documents": Documents,
    "prompt-pages": PromptPages,
    "scribes": Scribes,
    "kits": KitEndpoint,
    "assignments": Assignments,
    "uploads": Uploads,
    "captures": ReviewedCaptures,
    "versions": VersionEndpoint,
    "reviews": Reviews,
    "releases": Releases,
    "jobs": Jobs,
    "audit-events": AuditEvents,
}.items():
    router.register(prefix, endpoint)

api = [
    path("schema/", SpectacularAPIView.as_view(), name="schema"),
    path("token/", Token.as_view(), name="token"),
    *router.urls,
]

urlpatterns = [
    path("", views.home, name="home"),
    path("how-it-works/", views.workflow, name="workflow"),
    path("api/v1/", include((api, "api"))),
    path("", include("collection.core.urls")),
    path("", include("collection.campaigns.urls")),
    path("", include("collection.scribes.urls")),
    path("", include("collection.kits.urls")),
    path("", include("collection.intake.urls")),
    path("", include("annotation.review.urls")),
    path("", include("annotation.releases.urls")),
]
