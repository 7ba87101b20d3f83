import msgspec
from django.db import models
from django.db.models import Q
from django.utils import timezone

from collection.core.access import Scoped
from collection.core.models import User
from collection.intake.models import Capture
from handwriting.page import Page


class Versions(Scoped["Version"]):
    def visible_to(self, user: User) -> "Versions":
        return self.filter(capture__in=Capture.objects.visible_to(user).order_by())


class Version(models.Model):
    """A page's lines and words, as a person or the machine left them. It is never changed: a new one follows it."""

    capture = models.ForeignKey(Capture, models.PROTECT, related_name="versions")
    number = models.PositiveIntegerField()
    parent = models.ForeignKey("self", models.PROTECT, null=True, related_name="+")
    author = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    algorithm = models.CharField(max_length=40, blank=True)
    seconds = models.FloatField()
    content = models.TextField()  # JSON. As text it is decoded straight to a `Page`, and only when that is wanted
    created = models.DateTimeField(default=timezone.now)

    objects = Versions.as_manager()

    class Meta:
        ordering = ["capture_id", "number"]
        constraints = [
            models.UniqueConstraint(fields=["capture", "number"], name="one_version_a_number"),
            models.CheckConstraint(
                condition=Q(author__isnull=False) ^ ~Q(algorithm=""), name="a_person_or_the_machine"
            ),
        ]

    def __str__(self) -> str:
        return f"version {self.number} of capture {self.capture_id}"

    @property
    def page(self) -> Page:
        return msgspec.json.decode(self.content, type=Page)
