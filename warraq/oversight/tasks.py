from django.contrib.auth.tokens import default_token_generator
from django.urls import reverse
from django.utils import translation
from django.utils.translation import gettext as _

from collection.core.jobs import job
from collection.core.mail import can_mail, mail
from collection.core.models import User
from collection.scribes.models import Identity


@job("oversight.mail_reset")
def mail_reset(user_id: int) -> None:
    """In a job, so that the time that the page takes says nothing of the account."""
    user, identity = User.objects.get(pk=user_id), Identity.objects.filter(scribe__account=user_id).first()
    if can_mail(address := identity.contact if identity else user.email):
        with translation.override((identity and identity.language) or None):
            said = _("This link sets a new password for %(name)s. If you did not ask for it, do nothing.") % {
                "name": user
            }
            mail(
                address,
                _("Forgotten password"),
                said,
                reverse("reset", args=[user.pk, default_token_generator.make_token(user)]),
            )
