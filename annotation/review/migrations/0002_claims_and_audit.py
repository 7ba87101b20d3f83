import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("campaigns", "0002_plans_imports_and_sentences"),
        ("intake", "0002_ink_checks_and_transfers"),
        ("review", "0001_initial"),
        ("truth", "0002_drafts_and_verification"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="review",
            name="faults",
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name="review",
            name="legibility",
            field=models.CharField(
                blank=True,
                choices=[("readable", "Readable"), ("challenging", "Challenging"), ("unreadable", "Illegible")],
                max_length=12,
                verbose_name="legibility",
            ),
        ),
        migrations.AddField(
            model_name="review",
            name="seconds",
            field=models.FloatField(null=True),
        ),
        migrations.AlterField(
            model_name="review",
            name="outcome",
            field=models.CharField(
                choices=[
                    ("accept", "Accepted"),
                    ("rescan", "To scan again"),
                    ("rewrite", "To write again"),
                    ("reject", "Rejected"),
                ],
                max_length=10,
            ),
        ),
        migrations.CreateModel(
            name="Claim",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("since", models.DateTimeField(default=django.utils.timezone.now)),
                ("until", models.DateTimeField()),
                (
                    "capture",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="claim", to="intake.capture"
                    ),
                ),
                (
                    "holder",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Spot",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("word", models.CharField(max_length=60)),
                ("right", models.BooleanField(null=True)),
                (
                    "campaign",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="spots", to="campaigns.campaign"
                    ),
                ),
                (
                    "capture",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="intake.capture"
                    ),
                ),
                (
                    "judge",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "version",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="truth.version"
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
    ]
