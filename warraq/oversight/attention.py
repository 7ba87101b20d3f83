"""What waits for a manager or a coordinator, and what a new campaign still needs."""

from dataclasses import dataclass
from typing import Any

from django.db.models import Exists, OuterRef, Q
from django.urls import reverse
from django.utils.translation import gettext as _

from annotation.releases.models import Release
from annotation.review import queues
from annotation.review.models import Spot
from annotation.truth.models import Draft
from collection.campaigns.models import Campaign, Form, Kind, PromptPage
from collection.core.access import Role
from collection.core.models import Job, JobState, Site, User
from collection.core.paging import count_up_to, counted
from collection.intake.models import Capture, CaptureState, Upload
from collection.kits.models import Assignment, AssignmentState, Kit
from collection.pay.models import Entry
from collection.scribes.forms import needing
from collection.scribes.models import Exposure, Scribe, ScribeState

COUNTED = 1000  # of each kind of thing that waits: its list counts further


@dataclass
class Item:
    count: int
    label: str
    url: str

    @property
    def shown(self) -> str:
        return counted(self.count, COUNTED)


@dataclass
class Step:
    label: str
    url: str
    done: bool


def attention(user: User) -> list[Item]:
    def own(model: Any, **lookup: Any) -> Any:
        return model.objects.all().visible_to(user).filter(**lookup)

    screens = Campaign.objects.filter(needs_screening=True).exists()
    owed = Entry.objects.all().filter(scribe=OuterRef("pk")).balances().filter(owed__gt=0)
    found = [
        (own(Scribe, state=ScribeState.ERASING), _("Requests for erasure"), "scribes", {"state": "erasing"}),
        (own(Job, state=JobState.FAILED), _("Failed jobs"), "jobs", {"state": "failed"}),
        (own(Capture, state=CaptureState.UNMATCHED), _("Pages to attach or discard"), "triage_queue", {}),
        (own(Assignment, state=AssignmentState.RESCAN), _("Pages to scan again"), "kits", {"only": "rescan"}),
        (own(Capture, state=CaptureState.READY), _("Pages to review"), "captures", {"state": "ready"}),
        (own(Kit).overdue(), _("Overdue kits"), "kits", {"only": "overdue"}),
        (needing(own(Scribe), "duplicate"), _("Likely duplicates"), "scribes", {"only": "duplicate"}),
        (needing(own(Scribe), "consent"), _("Scribes without consent"), "scribes", {"only": "consent"}),
        (
            needing(own(Scribe), "screening") if screens else Scribe.objects.none(),
            _("Scribes to screen"),
            "scribes",
            {"only": "screening"},
        ),
        (own(Scribe).filter(Exists(owed)), _("Scribes to pay"), "pay", {}),
    ]
    items = [
        Item(count, label, reverse(name, query=query))
        for rows, label, name, query in found
        if (count := count_up_to(COUNTED, rows))
    ]
    return items + (unfinished(user) if user.manages else [])


def unfinished(user: User) -> list[Item]:
    """For quality staff."""
    found = [
        (queues.to_verify(user), _("Pages to verify"), "verify"),
        (Spot.objects.visible_to(user).filter(right=None), _("Words to audit"), "audit_words"),
        (
            Draft.objects.filter(author=user, capture__in=Capture.objects.visible_to(user)),
            _("Pages with unsaved changes"),
            "drafts",
        ),
    ]
    return [Item(count, label, reverse(name)) for rows, label, name in found if (count := count_up_to(COUNTED, rows))]


def first_steps(user: User) -> list[Step]:
    """The way to a first release, until there is one."""
    if not user.manages or Release.objects.exists():
        return []
    campaign = Campaign.objects.first()
    steps: list[tuple[str, str, Any]] = [
        (_("Make a site"), reverse("new_site"), Site.objects),
        (_("Make a campaign"), reverse("new_campaign"), Campaign.objects),
        (_("Follow its checklist"), campaign.get_absolute_url() if campaign else reverse("campaigns"), Kit.objects),
        (_("Upload scans"), reverse("uploads"), Upload.objects),
        (_("Accept a page"), reverse("review"), Capture.objects.filter(state=CaptureState.ACCEPTED)),
        (_("Make a release"), reverse("releases"), Release.objects),
    ]
    return [Step(label, url, rows.exists()) for label, url, rows in steps]


def checklist(user: User, campaign: Campaign) -> list[Step]:
    """Empty once it is all done."""
    if not user.manages:
        return []
    quotas, documents, pk = campaign.quotas.all(), campaign.documents, [campaign.pk]
    pages = PromptPage.objects.filter(document__campaign=campaign, document__kind=Kind.TEXT).count()
    wanted, unexposed = (sum(getattr(quota, name) or 0 for quota in quotas) for name in ("pages", "unexposed"))
    texts = _("Import texts") + (f" ({pages} / {wanted})" if wanted else "")
    steps = [Step(texts, reverse("campaign_import_texts", args=pk), pages >= max(wanted, 1))]
    if campaign.form == Form.PARAGRAPHS:
        done = documents.filter(kind=Kind.SHARED).exists()
        steps.append(Step(_("Build a fixed paragraph"), reverse("campaign_build_paragraph", args=pk), done))
    if campaign.needs_screening:
        steps.append(
            Step(_("Add a sample page"), reverse("new_document", args=pk), documents.filter(kind=Kind.SAMPLE).exists())
        )
    steps += [
        Step(
            _("Publish the consent form"), reverse("campaign_write_consent", args=pk), campaign.consent_forms.exists()
        ),
        Step(
            _("Make a coordinator's account"),
            reverse("new_account"),
            User.objects.filter(role=Role.COORDINATOR).exists(),
        ),
        Step(
            _("Set each site's pay"),
            reverse("sites"),
            Site.objects.exists() and not Site.objects.filter(Q(currency="")).exists(),
        ),
        Step(_("Register scribes"), reverse("scribes"), Scribe.objects.exists()),
    ]
    if unexposed:
        done = Scribe.objects.filter(exposure=Exposure.UNEXPOSED, state=ScribeState.ACTIVE).count() >= unexposed
        steps.append(Step(_("Choose unexposed scribes"), reverse("campaign_hold_out", args=pk), done))
    steps.append(
        Step(_("Assign kits"), reverse("assign_site", query={"campaign": campaign.pk}), campaign.kits.exists())
    )
    return [] if all(step.done for step in steps) else steps
