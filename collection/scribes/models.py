from typing import Any, Self

from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from collection.campaigns.models import Campaign, between
from collection.core.access import EVERY_SITE, Role, Scope, Scoped
from collection.core.models import Site, User


class Exposure(models.TextChoices):
    EXPOSED = "exposed", _("Exposed: may write any text")
    UNEXPOSED = "unexposed", _("Unexposed: never writes training text")


class Handedness(models.TextChoices):
    RIGHT = "right", _("Right")
    LEFT = "left", _("Left")
    BOTH = "both", _("Either")


class Education(models.TextChoices):
    PRIMARY = "primary", _("Primary school")
    SECONDARY = "secondary", _("Secondary school")
    UNIVERSITY = "university", _("University")
    OTHER = "other", _("Other")


class Gender(models.TextChoices):
    FEMALE = "female", _("Female")
    MALE = "male", _("Male")


class ScribeState(models.TextChoices):
    ACTIVE = "active", _("Active")
    SUSPENDED = "suspended", _("Suspended")
    STOPPED = "stopped", _("Stopped")
    REMOVED = "removed", _("Removed")
    ERASING = "erasing", _("Asks to be erased")
    ERASED = "erased", _("Erased")


PRESENT = (ScribeState.ACTIVE, ScribeState.SUSPENDED)  # they keep their place in a plan
ADULT = 18  # years


class Screening(models.TextChoices):
    NONE = "none", _("Not screened")
    PASSED = "passed", _("Passed")
    FAILED = "failed", _("Not passed")


class Use(models.TextChoices):
    RESEARCH = "research", _("Research and teaching")
    COMMERCIAL = "commercial", _("Commercial products")
    PUBLIC = "public", _("Open publication")


class Scribe(models.Model):
    """A writer, as the corpus knows them. Who they are is in `Identity`."""

    subject_id = models.CharField(_("subject id"), max_length=40, unique=True)
    site = models.ForeignKey(Site, models.PROTECT, related_name="scribes", verbose_name=_("site"))
    account = models.OneToOneField(User, models.PROTECT, null=True, related_name="scribe")
    exposure = models.CharField(_("exposure"), max_length=10, choices=Exposure, default=Exposure.EXPOSED)
    state = models.CharField(_("state"), max_length=10, choices=ScribeState, default=ScribeState.ACTIVE)
    screening = models.CharField(_("screening"), max_length=6, choices=Screening, default=Screening.NONE)
    registered = models.DateTimeField(default=timezone.now)

    _GONE = (ScribeState.STOPPED, ScribeState.REMOVED)
    transitions = {
        "suspended": ([ScribeState.ACTIVE], ScribeState.SUSPENDED),
        "stopped": (PRESENT, ScribeState.STOPPED),
        "removed": ((*PRESENT, ScribeState.STOPPED), ScribeState.REMOVED),
        "reinstated": ((ScribeState.SUSPENDED, *_GONE), ScribeState.ACTIVE),
        "erasure_asked": ((*PRESENT, *_GONE), ScribeState.ERASING),
        "erased": ((*PRESENT, *_GONE, ScribeState.ERASING, ScribeState.ERASED), ScribeState.ERASED),
    }
    scope = Scope((Role.COORDINATOR,), owner="account")
    objects = Scoped["Scribe"].as_manager()

    class Meta:
        ordering = ["id"]
        verbose_name = _("scribe")

    def __str__(self) -> str:
        return self.subject_id

    def get_absolute_url(self) -> str:
        return reverse("scribe", args=[self.pk])


class Identity(models.Model):
    """All that is personal about a scribe, so that emptying this row leaves only an id."""

    scribe = models.OneToOneField(Scribe, models.CASCADE, related_name="identity")
    name = models.CharField(_("full name"), max_length=200)
    contact = models.CharField(_("phone or e-mail"), max_length=200, blank=True)
    origin = models.CharField(_("country of upbringing"), max_length=100, blank=True)
    education = models.CharField(_("education"), max_length=12, choices=Education, blank=True)
    handedness = models.CharField(_("writing hand"), max_length=5, choices=Handedness, blank=True)

    gender = models.CharField(_("gender"), max_length=6, choices=Gender, blank=True)
    age = models.PositiveSmallIntegerField(_("age"), null=True, blank=True, validators=between(4, 120))
    guardian = models.CharField(_("guardian's full name"), max_length=200, blank=True)
    language = models.CharField(max_length=10, blank=True)  # of the interface, when they last used it
    answers = models.JSONField(default=dict, blank=True)  # by the id of a campaign's question
    remarks = models.JSONField(default=dict, blank=True)  # the reasons that people typed, by the id of the audit event

    DETAILS = ["name", "contact", "origin", "education", "handedness", "gender", "age"]

    def __str__(self) -> str:
        return f"identity of {self.scribe_id}"


class Duplicate(models.Model):
    """Two registrations that may be one person. A coordinator learns who `other` is only if they can see them."""

    scribe = models.ForeignKey(Scribe, models.CASCADE, related_name="duplicates")
    other = models.ForeignKey(Scribe, models.CASCADE, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["scribe", "other"], name="one_flag_a_pair")]

    def __str__(self) -> str:
        return f"{self.scribe_id} and {self.other_id}"


class _ForEveryone(Scoped[Any]):
    def visible_to(self, user: User) -> Self:
        return self.all() if user.role == Role.SCRIBE and user.is_active else super().visible_to(user)


class ConsentForm(models.Model):
    """One version of what a campaign's scribes agree to. It never changes: a new version follows it."""

    campaign = models.ForeignKey(Campaign, models.PROTECT, related_name="consent_forms")
    version = models.PositiveIntegerField()
    text = models.TextField()
    uses = models.JSONField()  # those that are asked for
    created = models.DateTimeField(default=timezone.now)

    scope = Scope((Role.COORDINATOR,), site=EVERY_SITE)
    objects = _ForEveryone.as_manager()

    class Meta:
        ordering = ["campaign_id", "version"]
        constraints = [models.UniqueConstraint(fields=["campaign", "version"], name="one_form_a_version")]

    def __str__(self) -> str:
        return f"{self.campaign} ({self.version})"

    def get_absolute_url(self) -> str:
        return reverse("consent_forms", args=[self.campaign_id])

    @property
    def use_labels(self) -> list[str]:
        return [str(Use(use).label) for use in self.uses]


class Question(models.Model):
    """A campaign's own question, which scribes answer as they consent."""

    campaign = models.ForeignKey(Campaign, models.PROTECT, related_name="questions")
    text = models.CharField(_("question"), max_length=200)
    choices = models.JSONField(default=list)  # with none, the answer is free

    scope = ConsentForm.scope
    objects = _ForEveryone.as_manager()

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.text

    def get_absolute_url(self) -> str:
        return reverse("consent_forms", args=[self.campaign_id])


class Consent(models.Model):
    """A scribe's latest in a campaign is the one that holds."""

    scribe = models.ForeignKey(Scribe, models.PROTECT, related_name="consents")
    form = models.ForeignKey(ConsentForm, models.PROTECT, related_name="consents")
    uses = models.JSONField()
    by_guardian = models.BooleanField()
    recorded_by = models.ForeignKey(User, models.PROTECT, related_name="+")  # the scribe, or whoever holds the paper
    created = models.DateTimeField(default=timezone.now)

    scope = Scope((Role.COORDINATOR,), site="scribe__site", owner="scribe__account")
    objects = Scoped["Consent"].as_manager()

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"consent {self.pk}"

    @property
    def use_labels(self) -> list[str]:
        return [str(Use(use).label) for use in self.uses]
