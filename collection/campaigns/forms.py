from django import forms
from django.utils.translation import gettext_lazy as _

from collection.campaigns.models import Campaign, Document


class CampaignForm(forms.ModelForm):
    class Meta:
        model = Campaign
        fields = ["name", "slug", "language", "paper_size", "words_per_line", "lines_per_page", "scribes_per_page"]


class DocumentForm(forms.Form):
    file = forms.FileField(
        label=_("Text file"),
        required=False,
        allow_empty_file=True,
        help_text=_("Plain text in UTF-8, UTF-16 or Windows-1256."),
    )
    text = forms.CharField(
        label=_("Or paste the text"),
        required=False,
        widget=forms.Textarea({"dir": "auto", "rows": 5, "class": "script"}),
    )
    partition = Document._meta.get_field("partition").formfield()
