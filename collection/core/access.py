"""Who may see and do what. Every query for a user goes through `visible_to`, which shows nothing unless told to."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

from django.core.exceptions import PermissionDenied
from django.db import models
from django.http import Http404
from django.utils.translation import gettext_lazy as _

if TYPE_CHECKING:
    from collection.core.models import User


class Role(models.TextChoices):
    MANAGER = "manager", _("Manager")
    COORDINATOR = "coordinator", _("Coordinator")
    REVIEWER = "reviewer", _("Reviewer")
    ANNOTATOR = "annotator", _("Annotator")
    SCRIBE = "scribe", _("Scribe")


STAFF = (Role.COORDINATOR, Role.REVIEWER, Role.ANNOTATOR)
QC = (Role.REVIEWER, Role.ANNOTATOR)  # they correct and verify pages
EVERY_SITE = ""  # as a scope's site: the rows belong to no site, and hold nothing of any


@dataclass(frozen=True)
class Scope:
    """Who sees a model's rows, besides managers, who see all."""

    roles: tuple[Role, ...] = ()
    site: str = "site"  # the path from a row to its site; staff who have a site see only its rows
    owner: str | None = None  # the path to the account of the scribe who may see the row


class Scoped[Row: models.Model](models.QuerySet[Row]):
    def visible_to(self, user: User) -> Self:
        scope: Scope = getattr(self.model, "scope", Scope())
        if not user.is_active:
            return self.none()
        if user.role == Role.MANAGER:
            return self.all()
        if user.role == Role.SCRIBE:
            return self.filter(**{scope.owner: user}) if scope.owner else self.none()
        if user.role not in scope.roles:
            return self.none()
        return self.filter(**{scope.site: user.site_id}) if user.site_id and scope.site else self.all()

    def locked_for(self, user: User, row: Row) -> Row:
        """The row as it is now, held until the transaction ends."""
        return self.visible_to(user).locked(row.pk)

    def locked(self, pk: int) -> Row:
        row = self.select_for_update(of=["self"], no_key=True).filter(pk=pk).first()
        if row is None:
            raise Http404
        return row


def require(user: User, *roles: Role) -> None:
    """A manager may do all that any role may."""
    if not user.is_active or user.role not in (Role.MANAGER, *roles):
        raise PermissionDenied(_("Your role does not allow this."))
