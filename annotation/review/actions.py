from django.utils.translation import gettext_lazy as _

from annotation.review import audit
from annotation.review.forms import DrawForm
from collection.campaigns.models import Campaign
from collection.core.actions import Action

DRAW = Action(
    Campaign,
    "draw-audit",
    audit.draw,
    _("Draw words to audit"),
    form=DrawForm,
    intro=_(
        "They are drawn at random from those that only the machine vouches for. 400 give the rate to about one point."
    ),
    then="audit_words",
)
