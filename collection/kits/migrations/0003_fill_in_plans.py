"""Campaigns get an open plan, documents their sentences, and assignments their partition and dates."""

from typing import Any

from django.db import migrations

from collection.campaigns.sifting import fingerprint


def fill_in(apps: Any, schema_editor: Any) -> None:
    model = apps.get_model
    for campaign in model("campaigns", "Campaign").objects.all():
        for partition in ("train", "dev", "eval"):
            campaign.quotas.create(partition=partition)
    for document in model("campaigns", "Document").objects.all():
        texts = []
        for page in document.pages.order_by("number"):
            tokens = {own["id"]: own["text"] + own.get("after", " ") for line in page.content["lines"] for own in line}
            texts += ["".join(map(tokens.__getitem__, sentence["tokens"])) for sentence in page.content["sentences"]]
        sentence = model("campaigns", "Sentence")
        sentence.objects.bulk_create(
            sentence(document=document, position=n, text=text, fingerprint=fingerprint(text))
            for n, text in enumerate(texts)
        )
        assigned = (
            model("kits", "Assignment")
            .objects.filter(prompt_page__document=document)
            .update(partition=document.partition)
        )
        document.frozen = bool(assigned)
        document.save(update_fields=["frozen"])
    assignments = model("kits", "Assignment").objects
    for kit in model("kits", "Kit").objects.iterator():
        assignments.filter(kit=kit).update(assigned_on=kit.created.date())
    for event in ("submitted", "accepted"):
        for pk, time in (
            model("core", "AuditEvent")
            .objects.filter(action=f"assignment.{event}")
            .order_by("pk")
            .values_list("subject_id", "time")
        ):
            assignments.filter(pk=pk).update(**{f"{event}_on": time.date()})


class Migration(migrations.Migration):
    dependencies = [
        ("kits", "0002_kinds_rates_and_spares"),
        ("campaigns", "0002_plans_imports_and_sentences"),
        ("core", "0002_sign_in_pay_and_queues"),
    ]

    operations = [migrations.RunPython(fill_in, migrations.RunPython.noop)]
