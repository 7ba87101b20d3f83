import django_filters
from django.utils.translation import gettext_lazy as _

from collection.core.filters import SubjectFilter, visible_choice
from collection.core.models import Site
from collection.pay.models import EntryKind


class EntryFilter(django_filters.FilterSet):
    site = visible_choice(Site, field_name="scribe__site")
    subject_id = SubjectFilter("scribe__subject_id")
    kind = django_filters.ChoiceFilter(choices=EntryKind.choices, label=_("Kind"))
