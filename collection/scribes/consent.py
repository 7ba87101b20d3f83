"""Consent forms, a campaign's own questions, and what each scribe has agreed to."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.db import transaction
from django.db.models import Max, QuerySet
from django.utils import translation
from django.utils.translation import gettext as _

from collection.campaigns.models import Campaign
from collection.core.access import Role, require
from collection.core.audit import record
from collection.core.errors import Refused
from collection.core.models import User
from collection.scribes.models import ADULT, Consent, ConsentForm, Question, Scribe, ScribeState, Use
from collection.scribes.services import unerased

LONGEST_ANSWER = 500


def draft_for(campaign: Campaign) -> dict[str, Any]:
    """The present form, or a first one to start from."""
    if present := campaign.consent_forms.last():
        return {"text": present.text, "uses": present.uses}
    with translation.override(campaign.language.lower()):
        text = _(
            "I agree to write pages for this collection. Images of my handwriting, with my broad traits such as age "
            "band and writing hand, may be given to others for the uses that I choose below. They will carry a number "
            "and never my name. I may stop at any time. I may ask for my data to be erased, though copies that others "
            "have already received cannot be called back."
        )
    return {"text": text, "uses": [Use.RESEARCH]}


@transaction.atomic
def write_form(user: User, campaign: Campaign, *, text: str, uses: Sequence[str]) -> ConsentForm:
    require(user)
    campaign = Campaign.objects.all().locked_for(user, campaign)
    present, uses = campaign.consent_forms.last(), [use for use in Use.values if use in uses]
    text = text.replace("\r\n", "\n")
    if not uses:
        raise Refused(_("Choose at least one use."), "uses")
    if present and (present.text, present.uses) == (text, uses):
        return present
    form = campaign.consent_forms.create(version=present.version + 1 if present else 1, text=text, uses=uses)
    record(user, "consentform.published", form, campaign=campaign.pk, version=form.version)
    return form


@transaction.atomic
def add_question(user: User, campaign: Campaign, *, text: str, choices: str = "") -> Question:
    require(user)
    question = campaign.questions.create(
        text=text, choices=[row.strip() for row in choices.splitlines() if row.strip()]
    )
    record(user, "question.added", question)
    return question


@transaction.atomic
def remove_question(user: User, question: Question) -> Question:
    require(user)
    record(user, "question.removed", question)
    Question.objects.filter(pk=question.pk).delete()
    return question


@transaction.atomic
def give(
    user: User,
    *,
    scribe: Scribe,
    form: ConsentForm,
    uses: Sequence[str],
    age: int | None = None,
    guardian: str = "",
    answers: Mapping[str, str] | None = None,
) -> Consent:
    require(user, Role.COORDINATOR, Role.SCRIBE)
    scribe = unerased(user, scribe)
    identity = scribe.identity
    if form != form.campaign.consent_forms.last():
        raise Refused(_("This form has a newer version. Open it again."), "form")
    if not uses or not set(uses) <= set(form.uses):
        raise Refused(_("Choose at least one of the uses that the form asks for."), "uses")
    identity.age, identity.guardian = age or identity.age, guardian or identity.guardian
    if identity.age is None:
        raise Refused(_("Give the scribe's age, since a minor needs a guardian's consent."), "age")
    if identity.age < ADULT and not identity.guardian:
        raise Refused(_("A scribe under 18 needs a guardian's consent. Give the guardian's name."), "guardian")
    questions = {str(question.pk): question.choices for question in form.campaign.questions.all()}
    for key, answer in (answers or {}).items():
        if (
            key not in questions
            or len(answer) > LONGEST_ANSWER
            or (questions[key] and answer not in ("", *questions[key]))
        ):
            raise Refused(_("This is no answer to a question of the campaign."), "answers")
        identity.answers[key] = answer
    if user.role == Role.SCRIBE:
        identity.language = translation.get_language() or identity.language
    identity.full_clean()
    identity.save()
    granted = [use for use in form.uses if use in uses]
    consent = scribe.consents.create(form=form, uses=granted, by_guardian=identity.age < ADULT, recorded_by=user)
    record(user, "scribe.consented", scribe, form=form.pk, uses=" ".join(granted))
    return consent


def current_forms() -> QuerySet[ConsentForm]:
    latest = ConsentForm.objects.order_by().values("campaign").annotate(latest=Max("pk")).values("latest")
    return ConsentForm.objects.filter(pk__in=latest).select_related("campaign")


def standing(scribe: Scribe) -> list[tuple[ConsentForm, Consent | None]]:
    """Each campaign's present form, and the scribe's consent to it."""
    given = {consent.form_id: consent for consent in scribe.consents.all()}
    return [(form, given.get(form.pk)) for form in current_forms()]


def permitting(campaign: Campaign, use: str) -> set[int]:
    """The scribes whose pages may be released for this use."""
    rows = Consent.objects.filter(form__campaign=campaign).exclude(
        scribe__state__in=[ScribeState.ERASING, ScribeState.ERASED]
    )
    return {scribe for scribe, uses in dict(rows.values_list("scribe", "uses")).items() if use in uses}
