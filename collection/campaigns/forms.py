from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from collection.campaigns.models import Campaign, Document, Partition, Preset, Quota
from collection.core.forms import FilesField
from handwriting.text.sources import DETAILS

SETTINGS = {
    _("Campaign"): ["name", "language", "deadline", "split_by"],
    _("Pages"): ["form", "paper_size", "words_per_line", "lines_per_page", "tokens_per_page", "scribes_per_page"],
    _("Conditions"): ["pencil_share", "lined_share", "fast_share", "careful_share"],
    _("Kits"): [
        "pages_per_kit",
        "open_kits",
        "days_to_write",
        "return_after",
        "waits_for_validation",
        "needs_screening",
    ],
    _("Quality"): ["least_dpi", "verification", "sample_share"],
    _("Releases"): ["licence"],
}


def _fields(model: Any, names: Any) -> dict[str, forms.Field]:
    """Without a model form's own checks, which are the service's."""
    return {name: model._meta.get_field(name).formfield() for name in names}


class CampaignForm(forms.ModelForm):
    preset = forms.ChoiceField(
        label=_("Preset"),
        choices=[*Preset.choices, ("", _("None: no plan, conditions or screening"))],
        required=False,
        help_text=_("Every part of it can be changed afterwards."),
    )

    class Meta:
        model = Campaign
        fields = ["name", "slug", "preset", "language", "paper_size", "deadline"]


SettingsForm: Any = type("SettingsForm", (forms.Form,), _fields(Campaign, sum(SETTINGS.values(), [])))  # noqa: RUF017
for _heading, _names in SETTINGS.items():
    SettingsForm.base_fields[_names[0]].heading = _heading

QuotaForm: Any = type("QuotaForm", (forms.Form,), _fields(Quota, Quota.FIELDS))
DetailsForm: Any = type("DocumentDetailsForm", (forms.Form,), _fields(Document, ["title", "partition", *DETAILS]))
_SourceForm: Any = type("SourceForm", (forms.Form,), _fields(Document, DETAILS))


class DocumentForm(_SourceForm):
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
    kind = Document._meta.get_field("kind").formfield(
        help_text=_("For a kind other than text to copy, leave the text empty to get Warraq's own.")
    )
    partition = Document._meta.get_field("partition").formfield()

    field_order = ["file", "text", "kind", "partition"]


class ImportForm(_SourceForm):
    files = FilesField(
        label=_("Files"),
        required=False,
        allow_empty_file=True,
        help_text=_("Plain text, CSV, TSV, XLSX, JSON Lines, TMX, or zips of them. A table needs a column “text”."),
    )
    folder = FilesField(label=_("Or a folder"), required=False, allow_empty_file=True)
    folder.widget.attrs["webkitdirectory"] = True
    translations = forms.FileField(
        label=_("Translations"), required=False, help_text=_("A file with a line for each line of the text.")
    )
    document_ids = forms.FileField(
        label=_("Document ids"), required=False, help_text=_("A file with a line for each line of the text.")
    )
    partition = forms.ChoiceField(
        label=_("Partition"), required=False, choices=[("", _("As the plan needs")), *Partition.choices]
    )
    coverage = forms.IntegerField(
        label=_("Choose for coverage, %"),
        required=False,
        min_value=1,
        max_value=100,
        help_text=_("Keep only enough text to show this share of its PAWs, or of its letter groups. Empty keeps all."),
    )
    floor = forms.IntegerField(
        label=_("Count only those that occur this often"), initial=2, min_value=1, max_value=10**6
    )
    keep_paragraphs = forms.BooleanField(label=_("Keep paragraphs together"), required=False)

    field_order = ["files", "folder", "translations", "document_ids", "partition", *DETAILS]


class SentenceForm(forms.Form):
    position = forms.IntegerField(required=False, min_value=0, max_value=10**7)
    dropped = forms.NullBooleanField(required=False)
