import secrets
from decimal import Decimal
from typing import ClassVar, Self

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.validators import UnicodeUsernameValidator
from django.core.files import File
from django.core.files.storage import default_storage
from django.db import models
from django.db.models import Q
from django.db.models.functions import Lower
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from collection.core.access import QC, STAFF, Role, Scope, Scoped
from collection.core.money import amount_of
from handwriting.text.reading import plain_digits


def new_invitation() -> str:
    return secrets.token_urlsafe(16)


class Site(models.Model):
    """A place where scribes are recruited and their pages are scanned."""

    name = models.CharField(_("name"), max_length=100, unique=True)
    invitation = models.CharField(max_length=32, unique=True, default=new_invitation)
    page_mills = models.BigIntegerField(default=0)  # the pay for a page, in thousandths of the currency
    currency = models.CharField(max_length=3, blank=True)

    scope = Scope(STAFF, site="pk")
    objects = Scoped["Site"].as_manager()

    class Meta:
        ordering = ["name"]
        verbose_name = _("site")

    def __str__(self) -> str:
        return self.name

    @property
    def page_rate(self) -> Decimal:
        return amount_of(self.page_mills, self.currency)


class Accounts(BaseUserManager["User"]):
    def get_queryset(self) -> Scoped[User]:
        return Scoped(self.model, using=self._db)

    def get_by_natural_key(self, username: str | None) -> User:
        """A subject id may be typed in Arabic digits."""
        return self.filter(username__iexact=username).first() or self.get(username__iexact=plain_digits(username or ""))

    def visible_to(self, user: User) -> Scoped[User]:
        return self.get_queryset().visible_to(user)

    def create_superuser(self, username: str, password: str | None = None) -> User:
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
    email = models.EmailField(_("e-mail"), blank=True, help_text=_("Only for a forgotten password."))  # of staff
    second_factor = models.CharField(max_length=64, blank=True)  # the secret of its one-time codes
    code_step = models.BigIntegerField(default=0)  # the time of the last code that was used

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
    def annotates(self) -> bool:
        return self.role in (Role.MANAGER, *QC)

    @property
    def reviews(self) -> bool:
        return self.role in (Role.MANAGER, Role.REVIEWER)


class OwnTokens(Scoped["ApiToken"]):
    def visible_to(self, user: User) -> Self:
        return self.filter(user=user).order_by("id")


class ApiToken(models.Model):
    """Only the hash of a token is kept."""

    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    digest = models.CharField(max_length=64, unique=True)
    created = models.DateTimeField(default=timezone.now)

    objects = OwnTokens.as_manager()

    def __str__(self) -> str:
        return f"token {self.pk}"


class Attempt(models.Model):
    """A recent try at something that is limited, such as signing in."""

    key = models.CharField(max_length=64, db_index=True)
    time = models.DateTimeField(default=timezone.now, db_index=True)

    def __str__(self) -> str:
        return f"attempt {self.pk}"


class Replay(models.Model):
    """The answer to a request that had an idempotency key."""

    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    key = models.CharField(max_length=64)
    digest = models.CharField(max_length=64)  # of the request
    status = models.PositiveSmallIntegerField(null=True)
    body = models.TextField(blank=True)
    created = models.DateTimeField(default=timezone.now, db_index=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "key"], name="one_answer_a_key")]

    def __str__(self) -> str:
        return f"replay {self.pk}"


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
    slow = models.BooleanField(default=False)  # it waits in a queue of its own, so as to hold up no page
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
        indexes = [models.Index(fields=["state", "due"]), models.Index(fields=["kind", "subject_id"])]

    def __str__(self) -> str:
        return f"{self.kind} {self.subject_id}"


class StoredFile(models.Model):
    """A file that never changes, named by the hash of its content. It is reached only through a row that is scoped."""

    sha256 = models.CharField(max_length=64, unique=True)
    size = models.BigIntegerField()
    crc = models.BigIntegerField(default=0)  # CRC-32, which a zip must give before the file's bytes
    suffix = models.CharField(max_length=12)
    touched = models.DateTimeField(default=timezone.now)  # when it was last stored

    def __str__(self) -> str:
        return self.path

    @property
    def path(self) -> str:
        return f"{self.sha256[:2]}/{self.sha256}{self.suffix}"

    def open(self) -> File:
        return default_storage.open(self.path)
