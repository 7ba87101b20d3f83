import django_filters
from django.db.models import Q, QuerySet
from django.utils.translation import gettext_lazy as _

from collection.campaigns.models import Document, Kind, Partition


class DocumentFilter(django_filters.FilterSet):
    search = django_filters.CharFilter(method="matching", label=_("Title, genre or topic"))
    partition = django_filters.ChoiceFilter(choices=Partition.choices, label=_("Partition"))
    kind = django_filters.ChoiceFilter(choices=Kind.choices, label=_("Kind"))

    def matching(self, documents: QuerySet[Document], name: str, value: str) -> QuerySet[Document]:
        return documents.filter(Q(title__icontains=value) | Q(genre__icontains=value) | Q(topic__icontains=value))
