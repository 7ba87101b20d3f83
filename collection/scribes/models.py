from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from collection.core.access import Role, Scope, Scoped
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


class Scribe(models.Model):
    """A writer, as the corpus knows them. Who they are is in `Identity`."""

    subject_id = models.CharField(_("subject id"), max_length=40, unique=True)
    site = models.ForeignKey(Site, models.PROTECT, related_name="scribes", verbose_name=_("site"))
    account = models.OneToOneField(User, models.PROTECT, null=True, related_name="scribe")
    exposure = models.CharField(_("exposure"), max_length=10, choices=Exposure, default=Exposure.EXPOSED)
    registered = models.DateTimeField(default=timezone.now)

    scope = Scope((Role.COORDINATOR,), owner="account")
    objects = Scoped["Scribe"].as_manager()

    class Meta:
        ordering = ["id"]
        verbose_name = _("scribe")

    def __str__(self) -> str:
        return self.subject_id


class Identity(models.Model):
    """All that is personal about a scribe, so that erasing this row leaves only an id."""

    scribe = models.OneToOneField(Scribe, models.CASCADE, related_name="identity")
    name = models.CharField(_("full name"), max_length=200)
    contact = models.CharField(_("phone or e-mail"), max_length=200, blank=True)
    origin = models.CharField(_("country of upbringing"), max_length=100, blank=True)
    education = models.CharField(_("education"), max_length=12, choices=Education, blank=True)
    handedness = models.CharField(_("writing hand"), max_length=5, choices=Handedness, blank=True)

    DETAILS = ["name", "contact", "origin", "education", "handedness"]

    def __str__(self) -> str:
        return f"identity of {self.scribe_id}"
