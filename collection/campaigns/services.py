"""Campaigns, their settings and their plan. Their texts are in `texts` and `imports`."""

from collections.abc import Mapping
from typing import Any

from django.db import transaction
from django.utils import translation
from django.utils.translation import gettext as _

from collection.campaigns.models import Campaign, Form, Partition, Quota, SplitBy
from collection.campaigns.presets import METHODS, standing_text
from collection.campaigns.texts import add_document, repaginate
from collection.core.access import require
from collection.core.audit import record
from collection.core.errors import Refused
from collection.core.models import User
from handwriting.forms.designs import STRIPS

PARAGRAPH_LINES = 12  # more would not fit beside the fixed paragraph
_PAGINATION = {"words_per_line", "lines_per_page", "tokens_per_page", "language"}


@transaction.atomic
def create_campaign(user: User, *, preset: str = "", **values: Any) -> Campaign:
    """`values` take the place of the preset's."""
    require(user)
    method = METHODS[preset]
    campaign = Campaign(preset=preset, **method.settings | values)
    _check(campaign)
    campaign.save()
    for partition in Partition.values:
        planned = method.plan.get(partition, {})
        own = {"scribes_per_page": None} if "scribes_per_page" in values else {}
        Quota.objects.create(campaign=campaign, partition=partition, **planned | own)
    record(user, "campaign.created", campaign, preset=preset)
    for kind in method.kinds:
        with translation.override(campaign.language.lower()):
            text = standing_text(kind, campaign.language)
        if text:
            add_document(user, campaign, text=text, kind=kind)
    return campaign


@transaction.atomic
def change_campaign(user: User, campaign: Campaign, **values: Any) -> Campaign:
    """Texts that are not yet frozen are broken into pages again."""
    require(user)
    campaign = Campaign.objects.all().locked_for(user, campaign)
    changed = {name for name, value in values.items() if getattr(campaign, name) != value}
    if (fixed := changed & {"form", "split_by"}) and _has_kits(campaign):
        raise Refused(_("This is fixed once the campaign has a kit."), min(fixed))
    for name in changed:
        setattr(campaign, name, values[name])
    _check(campaign)
    campaign.save()
    if changed & _PAGINATION:
        for document in campaign.documents.filter(frozen=False):
            repaginate(document)
    record(user, "campaign.changed", campaign, fields=" ".join(sorted(changed)))
    return campaign


@transaction.atomic
def set_plan(user: User, campaign: Campaign, **plan: Mapping[str, int | None]) -> Campaign:
    """For each partition that is named, the values of its quota that change."""
    require(user)
    campaign = Campaign.objects.all().locked_for(user, campaign)
    for quota in campaign.quotas.all():
        before = quota.tokens_per_page
        for name, value in plan.get(quota.partition, {}).items():
            setattr(quota, name, value)
        quota.full_clean()
        if fault := _fault(campaign, quota):
            raise Refused(f"{quota.get_partition_display()}: {fault}")
        quota.save()
        if quota.tokens_per_page != before:
            for document in campaign.documents.filter(frozen=False, partition=quota.partition):
                repaginate(document)
    record(user, "campaign.planned", campaign)
    return campaign


def _fault(campaign: Campaign, quota: Quota) -> str:
    if campaign.split_by == SplitBy.WRITER:
        return _one_scribe() if quota.copies > 1 else ""
    if quota.unexposed and quota.partition == Partition.TRAIN:
        return _("An unexposed scribe never writes training text.")
    if (quota.unexposed or 0) > (quota.scribes or 0):
        return _("There are more unexposed scribes than scribes.")
    if quota.scribes and quota.copies > quota.scribes:
        return _("A page needs more scribes than the partition has.")
    return ""


def _check(campaign: Campaign) -> None:
    campaign.full_clean()
    most = {Form.STRIPS.value: STRIPS, Form.PARAGRAPHS.value: PARAGRAPH_LINES}.get(campaign.form)
    if most and campaign.lines_per_page > most:
        raise Refused(_("This form has room for %(count)s lines a page.") % {"count": most}, "lines_per_page")
    if campaign.fast_share + campaign.careful_share > 100:
        raise Refused(_("Fast and careful writing together are over 100%."), "fast_share")
    if campaign.split_by == SplitBy.WRITER and campaign.scribes_per_page > 1:
        raise Refused(_one_scribe(), "scribes_per_page")


def _one_scribe() -> str:
    return _("In a split by writer each page has one scribe, or its text would be in two splits.")


def _has_kits(campaign: Campaign) -> bool:
    return Campaign.objects.filter(pk=campaign.pk, kits__isnull=False).exists()
