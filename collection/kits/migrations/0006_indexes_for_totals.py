import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("campaigns", "0002_plans_imports_and_sentences"),
        ("kits", "0005_campaign_of_an_assignment"),
        ("scribes", "0002_consent_and_standing"),
    ]

    operations = [
        migrations.RemoveIndex(
            model_name="assignment",
            name="kits_assign_kit_id_9c5a3a_idx",
        ),
        migrations.AlterField(
            model_name="assignment",
            name="campaign",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="+", to="campaigns.campaign"
            ),
        ),
        migrations.AddIndex(
            model_name="assignment",
            index=models.Index(fields=["kit", "state"], name="kits_assign_kit_id_f827ca_idx"),
        ),
        migrations.AddIndex(
            model_name="assignment",
            index=models.Index(
                condition=models.Q(
                    models.Q(("state", "cancelled"), _negated=True),
                    models.Q(("kind__in", ("sample", "personal")), _negated=True),
                ),
                fields=["scribe", "campaign", "state", "kind", "partition", "implement", "paper", "speed"],
                name="totals_by_scribe",
            ),
        ),
        migrations.AddIndex(
            model_name="assignment",
            index=models.Index(
                condition=models.Q(
                    models.Q(("state", "cancelled"), _negated=True),
                    models.Q(("kind__in", ("sample", "personal")), _negated=True),
                ),
                fields=["campaign", "assigned_on", "submitted_on", "accepted_on", "state", "scribe"],
                name="totals_by_day",
            ),
        ),
    ]
