import secrets
from typing import ClassVar

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.validators import UnicodeUsernameValidator
from django.core.files import File
from django.core.files.storage import default_storage
from django.db import models
from django.db.models import Q
from django.db.models.functions import Lower
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from collection.core.access import STAFF, Role, Scope, Scoped


def new_invitation() -> str:
    return secrets.token_urlsafe(16)


class Site(models.Model):
    """A place where scribes are recruited and their pages are scanned."""

    name = models.CharField(_("name"), max_length=100, unique=True)
    invitation = models.CharField(max_length=32, unique=True, default=new_invitation)

    scope = Scope(STAFF, site="pk")
    objects = Scoped["Site"].as_manager()

    class Meta:
        ordering = ["name"]
        verbose_name = _("site")

    def __str__(self) -> str:
        return self.name


class Accounts(BaseUserManager["User"]):
    def get_queryset(self) -> Scoped["User"]:
        return Scoped(self.model, using=self._db)

    def get_by_natural_key(self, username: str | None) -> "User":
        return self.get(username__iexact=username)

    def visible_to(self, user: "User") -> Scoped["User"]:
        return self.get_queryset().visible_to(user)

    def create_superuser(self, username: str, password: str | None = None) -> "User":
        """For Django's `createsuperuser`."""
        from collection.core.accounts import create_manager

        return create_manager(username=username, password=password or "")


class User(AbstractBaseUser):
    """An account. A scribe's is named by their subject id, so it holds nothing personal."""

    username = models.CharField(_("username"), max_length=60, unique=True, validators=[UnicodeUsernameValidator()])
    role = models.CharField(_("role"), max_length=12, choices=Role)
    site = models.ForeignKey(
        Site,
        models.PROTECT,
        null=True,
        blank=True,
        verbose_name=_("site"),
        help_text=_("A coordinator needs one. A reviewer or annotator without one sees the pages of every site."),
    )
    is_active = models.BooleanField(_("may sign in"), default=True)

    USERNAME_FIELD = "username"
    objects: ClassVar[Accounts] = Accounts()

    class Meta:
        ordering = ["username"]
        verbose_name = _("account")
        constraints = [
            models.UniqueConstraint(
                Lower("username"), name="one_account_a_name", violation_error_message=_("This username is taken.")
            ),
            models.CheckConstraint(
                condition=Q(site__isnull=False) | ~Q(role__in=[Role.COORDINATOR, Role.SCRIBE]),
                name="coordinators_and_scribes_have_a_site",
                violation_error_message=_("Choose the coordinator's site."),
            ),
        ]

    @property
    def manages(self) -> bool:
        return self.role == Role.MANAGER

    @property
    def coordinates(self) -> bool:
        return self.role in (Role.MANAGER, Role.COORDINATOR)

    @property
    def reviews(self) -> bool:
        return self.role in (Role.MANAGER, Role.REVIEWER)


class ApiToken(models.Model):
    """Only the hash of a token is kept."""

    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    digest = models.CharField(max_length=64, unique=True)
    created = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"token {self.pk}"


class AuditEvent(models.Model):
    """Who did what, to which row. It holds ids and choices, never a name or anything else that a person typed."""

    time = models.DateTimeField(default=timezone.now)
    actor = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")  # none for a job or a command
    action = models.CharField(_("action"), max_length=60, db_index=True)
    subject_type = models.CharField(max_length=40)
    subject_id = models.BigIntegerField()
    details = models.JSONField(default=dict)

    objects = Scoped["AuditEvent"].as_manager()

    class Meta:
        ordering = ["-id"]
        indexes = [models.Index(fields=["subject_type", "subject_id"])]

    def __str__(self) -> str:
        return self.action


class JobState(models.TextChoices):
    QUEUED = "queued", _("Queued")
    RUNNING = "running", _("Running")
    DONE = "done", _("Done")
    FAILED = "failed", _("Failed")


class Job(models.Model):
    """Work for a worker, on one row."""

    kind = models.CharField(max_length=60)
    subject_id = models.BigIntegerField()
    site = models.ForeignKey(Site, models.PROTECT, null=True, related_name="+")
    state = models.CharField(_("state"), max_length=10, choices=JobState, default=JobState.QUEUED)
    attempts = models.PositiveIntegerField(default=0)
    due = models.DateTimeField(default=timezone.now)  # when a queued job may start, or a running one's lease lapses
    worker = models.CharField(max_length=300, blank=True)
    error = models.TextField(blank=True)
    created = models.DateTimeField(default=timezone.now)
    finished = models.DateTimeField(null=True)

    scope = Scope((Role.COORDINATOR,))
    objects = Scoped["Job"].as_manager()

    class Meta:
        ordering = ["-id"]
        indexes = [models.Index(fields=["state", "due"])]

    def __str__(self) -> str:
        return f"{self.kind} {self.subject_id}"


class StoredFile(models.Model):
    """A file that never changes, named by the hash of its content. It is reached only through a row that is scoped."""

    sha256 = models.CharField(max_length=64, unique=True)
    size = models.BigIntegerField()
    suffix = models.CharField(max_length=12)

    def __str__(self) -> str:
        return self.path

    @property
    def path(self) -> str:
        return f"{self.sha256[:2]}/{self.sha256}{self.suffix}"

    def open(self) -> File:
        return default_storage.open(self.path)
